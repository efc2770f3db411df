#include "rules/guards/conditions.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const Passes& passes = context.passes;
  const PassSet sycl =
      passes.device & passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Dpcpp; });
  const PassSet defining =
      sycl & passes.whereTarget([](const Target& target) { return target.version == Version{2023, 1}; });
  if (sycl.empty()) return;
  for (const Guard& guard : projectGuards(context)) {
    const Token* mention = guard.mention("__CUDA_ARCH__");
    if (mention == nullptr || guard.hasArmFor("SYCL")) continue;
    const PassSet reaching = guard.decision.whenTrue | guard.decision.whenFalse;
    warnAt(context, guard, *mention, reaching & (sycl - defining),
           "this DPC++ does not define `__CUDA_ARCH__`, so SYCL code for NVIDIA loses this arm");
    warnAt(context, guard, *mention, reaching & defining,
           "this DPC++ defines `__CUDA_ARCH__` in its device pass, where there is no CUDA compiler");
  }
}

const SourceRule kRule("cuda-arch-on-sycl", check);

}  // namespace
}  // namespace cuvet
