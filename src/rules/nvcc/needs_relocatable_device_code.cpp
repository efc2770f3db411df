#include "parse/spaces.h"
#include "rules/nvcc/whole_program.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  for (const auto& [call, place, isDefinedElsewhere] : context.shared(callsThatNeedLinking)) {
    const FunctionDecl* callee = call->getDirectCallee();
    const std::string name = callee->getQualifiedNameAsString();
    const auto* method = dyn_cast<CXXMethodDecl>(callee);
    const bool isLaunch = isa<CUDAKernelCallExpr>(call);
    const bool isDirectCall =
        (method == nullptr || !method->isVirtual()) && spacesOf(*callee).device && !name.starts_with("__");
    if ((!isLaunch && !isDirectCall) || !context.isEmittedOnDevice(place)) continue;
    const std::string message =
        isLaunch ? "device code launches a kernel" : fmt("the device function `{0}` is defined in another file", name);
    context.report(call->getExprLoc(), context.passes.device, message, place.function).flag =
        FlagFault::missing({"SEPARABLE_COMPILATION", "-rdc", "-dc "});
  }
}

const AstRule kRule("needs-relocatable-device-code", check);

}  // namespace
}  // namespace cuvet
