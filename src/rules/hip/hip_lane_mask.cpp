#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  if (onHip(context).empty()) return;
  const PassSet having = withMaskedWarpCalls(context);
  for (const Availability& use : context.uses) {
    if (!isMaskedWarpCall(use) || use.call->arguments.empty()) continue;
    const Expr* mask = use.call->arguments.front();
    if (!mask->isTypeDependent() && mask->getType()->isIntegerType() &&
        context.unit.context().getTypeSize(mask->getType()) < 64)
      context.report(use, having, fmt("HIP's `{0}` needs a 64-bit lane mask", use.use->name()));
  }
}

const AstRule kRule("hip-lane-mask", check);

}  // namespace
}  // namespace cuvet
