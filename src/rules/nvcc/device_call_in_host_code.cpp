#include "rules/nvcc/crossing_calls.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  for (const auto& [caller, callee, location] : context.shared(findCrossingCalls).fromHost) {
    context.report(location, context.passes.all() - context.passes.device,
                   fmt("host code calls the device function `{0}`", callee->getQualifiedNameAsString()), caller);
  }
}

const AstRule kRule("device-call-in-host-code", check);

}  // namespace
}  // namespace cuvet
