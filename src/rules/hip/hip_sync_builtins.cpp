#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  if (onHip(context).empty()) return;
  const PassSet lacking = onHip(context) - withMaskedWarpCalls(context);
  for (const Availability& use : context.uses) {
    if (!isMaskedWarpCall(use)) continue;
    const StringRef name = use.use->name();
    if (name.starts_with("__reduce_")) {
      context.report(use, onHip(context) - onHip(context, {7, 0}), fmt("HIP has `{0}` from ROCm 7.0", name));
    } else {
      context.report(use, lacking, fmt("HIP has `{0}` from ROCm 7.0, and from 6.2 on request", name));
    }
  }
}

const AstRule kRule("hip-sync-builtins", check);

}  // namespace
}  // namespace cuvet
