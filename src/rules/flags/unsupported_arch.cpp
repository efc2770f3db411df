#include "facts/constructs.h"
#include "facts/limits.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

/// An architecture in the target itself is not the build's to choose.
std::optional<FlagFault> flagFor(Arch arch, bool named) {
  if (named) return std::nullopt;
  return FlagFault::architecture(arch);
}

void report(SourceContext& context, Arch arch, bool named, const PassSet& failing) {
  std::vector<Version> accepting;
  llvm::copy_if(knownReleases(), std::back_inserter(accepting),
                [&](Version release) { return limitsOf(release).accepts(arch); });
  const std::optional<FlagFault> flag = flagFor(arch, named);
  if (accepting.empty()) {
    context.reportFlag(flag, failing,
                       fmt("no CUDA release from {0} on has sm_{1}", knownReleases().front().str(), arch.str()));
    return;
  }
  const PassSet tooOld =
      failing & context.passes.whereTarget([&](const Target& target) { return target.cuda < accepting.front(); });
  context.reportFlag(flag, tooOld, fmt("sm_{0} needs CUDA {1}", arch.str(), accepting.front().str())).help =
      fmt("add sm_{0} to the architectures only from CUDA {1} on, or require that release", arch.str(),
          accepting.front().str());
  context
      .reportFlag(flag, failing - tooOld, fmt("sm_{0} was dropped after CUDA {1}", arch.str(), accepting.back().str()))
      .help = fmt("leave sm_{0} out of the architectures for releases after {1}", arch.str(), accepting.back().str());
}

void check(SourceContext& context) {
  if (context.command.language != Language::Cuda) return;
  std::map<std::pair<Arch, bool>, PassSet> refused;
  std::map<std::pair<Arch, bool>, PassSet> unknownToClang;
  for (const auto [index, pass] : llvm::enumerate(context.passes.list())) {
    const Target& target = *pass.target;
    if (!target.cuda || target.compiler == Compiler::Dpcpp) continue;
    std::vector<Arch> archs = requestedArchs(context.command, target);
    if (target.archs.empty()) llvm::append_range(archs, context.command.realArchs);
    for (const Arch arch : archs) {
      const std::pair key(arch, !target.archs.empty());
      if (!limitsOf(*target.cuda).accepts(arch)) {
        refused[key].insert(index);
      } else if (cudaCompilerRefuses(target, compilingFor(arch))) {
        unknownToClang[key].insert(index);
      }
    }
  }
  for (const auto& [key, passes] : refused) report(context, key.first, key.second, passes);
  for (const auto& [key, passes] : unknownToClang) {
    context.reportFlag(flagFor(key.first, key.second), passes, fmt("this Clang does not know sm_{0}", key.first.str()))
        .help = "Clang has its own list of GPUs, whatever the toolkit; use a newer Clang, or leave this one out for it";
  }
}

const SourceRule kRule("unsupported-arch", check);

}  // namespace
}  // namespace cuvet
