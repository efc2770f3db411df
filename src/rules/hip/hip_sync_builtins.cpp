#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  if (onHip(context).empty()) return;
  const PassSet lacking = onHip(context) - withMaskedWarpCalls(context);
  for (const Availability& use : context.uses) {
    if (isMaskedWarpCall(use))
      context.report(use, lacking, fmt("HIP has `{0}` from ROCm 7.0, and from 6.2 on request", use.use->name()));
  }
}

const AstRule kRule("hip-sync-builtins", check);

}  // namespace
}  // namespace cuvet
