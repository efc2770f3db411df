#include "guards/demands.h"
#include "rules/arch/header_requirement.h"

namespace cuvet {
namespace {

void report(SourceContext& context, const Inclusion& inclusion, int standard, const PassSet& failing) {
  const CompileCommand& command = context.command;
  const SuppliedLibrary* library = command.libraryHolding(inclusion.found.path);
  const bool isTorchs = library != nullptr && command.isBuiltByTorch;
  Finding& finding = context.reportFlag(FlagFault::standard(command.standard), failing,
                                        fmt("<{0}> needs C++{1}", inclusion.found.name, standard));
  finding.location = inclusion.from->locate(*inclusion.directive);
  finding.help = isTorchs ? "give no -std in setup.py; torch's builder then chooses the one that its headers need"
                          : fmt("compile with -std=c++{0}; in CMake, set(CMAKE_CUDA_STANDARD {0})", standard);
}

/// The project's own #include that leads to a dependency's file.
const Inclusion* ownIncludeOf(const Trace& trace, const SourceFile* file) {
  const auto first =
      llvm::find_if(trace.inclusions, [&](const Inclusion& inclusion) { return inclusion.file == file; });
  if (first == trace.inclusions.end() || first->directive == nullptr) return nullptr;
  return trace.find(first->from)->external ? ownIncludeOf(trace, first->from) : &*first;
}

void checkDependencies(SourceContext& context) {
  std::vector<StandardDemand> demands = standardsDemandedByDependencies(context.trace);
  std::ranges::stable_sort(demands, std::greater(), &StandardDemand::standard);
  PassSet tooOld;
  for (const auto& [file, standard, passes] : demands) {
    const Inclusion* inclusion = ownIncludeOf(context.trace, file);
    // Without -std, what the `__cplusplus` of MSVC says is not modelled.
    const PassSet failing = (context.command.standard == 0 ? passes - context.passes.windows : passes) - tooOld;
    if (inclusion == nullptr || context.command.standard >= standard) continue;
    tooOld |= failing;
    report(context, *inclusion, standard, failing);
  }
}

void check(SourceContext& context) {
  checkDependencies(context);
  const CompileCommand& command = context.command;
  PassSet tooOld;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (!isOwnToolkitInclude(context, inclusion)) continue;
    for (const int standard : {20, 17, 14}) {
      const PassSet below = context.passes.whereTarget([&](const Target& target) {
        return (target.isMsvc() ? standardOf(command, target) : command.effectiveStandard()) < standard;
      });
      if (below.empty() || command.definesMacro("CCCL_IGNORE_DEPRECATED_CPP_DIALECT")) continue;
      const PassSet failing = (needing(context, inclusion, fmt("c++{0}", standard)) & below) - tooOld;
      tooOld |= failing;
      report(context, inclusion, standard, failing);
    }
  }
}

const SourceRule kRule("header-needs-newer-standard", check);

}  // namespace
}  // namespace cuvet
