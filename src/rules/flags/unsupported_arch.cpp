#include "build/nvcc_conflicts.h"
#include "facts/constructs.h"
#include "facts/refusals.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

/// An architecture in the target itself is not the build's to choose.
std::optional<FlagFault> flagFor(Arch arch, bool named) {
  if (named) return std::nullopt;
  return FlagFault::architecture(arch);
}

void check(SourceContext& context) {
  if (context.command.language != Language::Cuda) return;
  std::map<std::pair<std::optional<FlagFault>, Refusal>, PassSet> refused;
  std::map<std::pair<Arch, bool>, PassSet> unknownToClang;
  for (const auto [index, pass] : llvm::enumerate(context.passes.list())) {
    const Target& target = *pass.target;
    if (!target.cuda || target.compiler == Compiler::Dpcpp) continue;
    std::vector<Arch> archs = requestedArchs(context.command, target);
    if (target.archs.empty()) llvm::append_range(archs, otherArchsOf(context.command));
    for (const Arch arch : archs) {
      const std::pair key(arch, !target.archs.empty());
      if (const auto refusal = refusalOfArchitecture(arch, *target.cuda)) {
        refused[{flagFor(arch, !target.archs.empty()), *refusal}].insert(index);
      } else if (cudaCompilerRefuses(target, compilingFor(arch))) {
        unknownToClang[key].insert(index);
      }
    }
  }
  for (const auto& [fault, passes] : refused) {
    const auto& [flag, refusal] = fault;
    Finding& finding = context.reportFlag(flag, passes, refusal.message);
    if (!refusal.help.empty()) finding.help = refusal.help;
  }
  for (const auto& [key, passes] : unknownToClang) {
    context.reportFlag(flagFor(key.first, key.second), passes, fmt("this Clang does not know sm_{0}", key.first.str()))
        .help = "Clang has its own list of GPUs, whatever the toolkit; use a newer Clang, or leave this one out for it";
  }
}

const SourceRule kRule("unsupported-arch", check);

}  // namespace
}  // namespace cuvet
