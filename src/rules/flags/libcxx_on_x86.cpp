#include "rules/rule.h"

namespace cuvet {
namespace {

constexpr StringRef kWaiver = "_ALLOW_UNSUPPORTED_LIBCPP";

void check(SourceContext& context) {
  const Passes& passes = context.passes;
  if (passes.libcxx.empty() || context.command.language != Language::Cuda || context.command.definesMacro(kWaiver))
    return;
  // The refusal and its waiver came together.
  PassSet refusing;
  for (const Row& row : cudaFacts().rows("switches", kWaiver)) refusing |= passes.having(cudaFacts(), row.releases);
  const PassSet onX86 =
      passes.whereTarget([](const Target& target) { return !target.aarch64 && target.compiler != Compiler::Dpcpp; });
  context.reportFlag(FlagFault::refused("-stdlib=libc++"), passes.libcxx & refusing & onX86,
                     "CUDA's headers refuse -stdlib=libc++ on x86");
}

const SourceRule kRule("libcxx-on-x86", check);

}  // namespace
}  // namespace cuvet
