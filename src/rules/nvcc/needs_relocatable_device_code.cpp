#include "rules/nvcc/whole_program.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  for (const ProjectCall& one : callsThatNeedLinking(context)) {
    const auto& [call, place, isDefinedElsewhere] = one;
    const std::string name = call->getDirectCallee()->getQualifiedNameAsString();
    const bool isLaunch = isa<CUDAKernelCallExpr>(call);
    if (isLaunch ? !context.isEmittedOnDevice(place) : !callsDeviceFunction(context, one)) continue;
    const std::string message =
        isLaunch ? "device code launches a kernel" : fmt("the device function `{0}` is defined in another file", name);
    context.report(call->getExprLoc(), context.passes.device, message, place.function).flag =
        FlagFault::missing({"SEPARABLE_COMPILATION", "-rdc", "-dc "});
  }
}

const AstRule kRule("needs-relocatable-device-code", check);

}  // namespace
}  // namespace cuvet
