#include "rules/guards/conditions.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const PassSet hip = onHip(context) & context.passes.device;
  if (hip.empty()) return;
  for (const Guard& guard : projectGuards(context)) {
    const Token* mention = guard.mention("__CUDA_ARCH__");
    if (mention == nullptr || guard.hasArmFor("HIP") || guard.hasArmFor("ROCM")) continue;
    const PassSet reaching = guard.decision.whenTrue | guard.decision.whenFalse;
    // A test of the architecture's number picks a fast path, and the other arm is meant to work anywhere.
    const bool picksSide = llvm::none_of(guard.directive().tokens, [](const Token& token) {
      return token.kind == Token::Kind::Number && !token.is("0");
    });
    if (picksSide)
      warnAt(context, guard, *mention, reaching & hip,
             "HIP does not define `__CUDA_ARCH__`, so its device code takes the host's arm");
  }
}

const SourceRule kRule("cuda-arch-on-hip", check);

}  // namespace
}  // namespace cuvet
