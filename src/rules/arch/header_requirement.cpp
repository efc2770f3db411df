#include "rules/arch/arch_report.h"

namespace cuvet {
namespace {

/// The passes in which including the header reaches a file that stops with #error unless `requirement` is met.
PassSet needing(const SourceContext& context, const Inclusion& inclusion, StringRef requirement) {
  ReleaseSet releases;
  for (const Row& row : cudaFacts().rows("requirements", requirement))
    releases |= cudaFacts().reach(inclusion.found.name, false).lookup(row.fields[1]) & row.releases;
  return inclusion.passes & context.passes.withExactFacts & context.passes.having(cudaFacts(), releases);
}

void check(SourceContext& context) {
  const CompileCommand& command = context.command;
  PassSet tooOld;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (inclusion.found.kind != FoundHeader::Kind::Toolkit || inclusion.directive == nullptr ||
        context.trace.find(inclusion.from)->external)
      continue;
    const Location location = inclusion.from->locate(*inclusion.directive);
    for (const int standard : {20, 17, 14}) {
      if (command.effectiveStandard() >= standard || command.definesMacro("CCCL_IGNORE_DEPRECATED_CPP_DIALECT"))
        continue;
      const PassSet failing = needing(context, inclusion, fmt("c++{0}", standard)) - tooOld;
      tooOld |= failing;
      Finding& finding = context.reportFlag("header-needs-newer-standard", fmt("c++{0:D2}", command.standard), failing,
                                            fmt("<{0}> needs C++{1}", inclusion.found.name, standard));
      finding.location = location;
      finding.help = fmt("compile with -std=c++{0}; in CMake, set(CMAKE_CUDA_STANDARD {0})", standard);
    }
    // Other headers include these only for architectures that have them, which the include graph does not record.
    if (!containsAny(inclusion.found.name, {"atomic", "barrier", "latch", "semaphore", "cuda/pipeline"})) continue;
    PassSet open = context.passes.device;
    for (const int arch : {70, 60}) {
      const PassSet failing = open & needing(context, inclusion, fmt("sm_{0}", arch)) &
                              context.passes.where([&](const Pass& pass) { return pass.arch < Arch{arch}; });
      open -= failing;
      softenIfArchIsGuessed(context, context.report("intrinsic-needs-other-arch", location, failing,
                                                    fmt("<{0}> needs sm_{1} or newer", inclusion.found.name, arch)));
    }
  }
}

const SourceRule kRule("header-needs-newer-standard", check);

}  // namespace
}  // namespace cuvet
