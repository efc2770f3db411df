#include "rules/flag_advice.h"
#include "rules/nvcc/whole_program.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  if (context.command.valueOf("static-global-template-stub") == "false") return;
  const PassSet affected =
      context.passes.whereTarget([](const Target& target) { return target.isNvcc() && target.version.major >= 13; });
  for (const auto& [call, place, isDefinedElsewhere] : context.shared(callsThatNeedLinking)) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (!isa<CUDAKernelCallExpr>(call) || !isDefinedElsewhere || callee->getPrimaryTemplate() == nullptr ||
        context.isEmittedOnDevice(place))
      continue;
    Finding& finding =
        context.report(call->getExprLoc(), affected,
                       fmt("the kernel template `{0}` is defined in another file, which CUDA 13 does not link",
                           callee->getQualifiedNameAsString()),
                       place.function);
    finding.severity = Severity::Warning;
    finding.flag = "+static-global-template-stub|SEPARABLE_COMPILATION|-rdc";
    finding.help =
        "put its definition in this file; or, from CUDA 12.8 on, " + adviseFlag("-static-global-template-stub=false");
  }
}

const AstRule kRule("kernel-template-linkage", check);

}  // namespace
}  // namespace cuvet
