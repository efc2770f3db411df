#include "parse/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) {
    return (target.compiler == Compiler::Clang && target.version.major < 22) || target.compiler == Compiler::Hip;
  });
  context.nodes.forEach<clang::CUDAKernelCallExpr>([&](const clang::CUDAKernelCallExpr& launch, const Place& place) {
    if (context.isEmittedOnDevice(place))
      context.report(launch.getExprLoc(), affected & context.passes.device,
                     "device code launches a kernel, which this compiler cannot do", place.function);
  });
}

const AstRule kRule("launch-from-device", check);

}  // namespace
}  // namespace cuvet
