#include "rules/arch/header_requirement.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const CompileCommand& command = context.command;
  PassSet tooOld;
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (!isOwnToolkitInclude(context, inclusion)) continue;
    const Location location = inclusion.from->locate(*inclusion.directive);
    for (const int standard : {20, 17, 14}) {
      if (command.effectiveStandard() >= standard || command.definesMacro("CCCL_IGNORE_DEPRECATED_CPP_DIALECT"))
        continue;
      const PassSet failing = needing(context, inclusion, fmt("c++{0}", standard)) - tooOld;
      tooOld |= failing;
      Finding& finding = context.reportFlag(FlagFault::standard(command.standard), failing,
                                            fmt("<{0}> needs C++{1}", inclusion.found.name, standard));
      finding.location = location;
      finding.help = fmt("compile with -std=c++{0}; in CMake, set(CMAKE_CUDA_STANDARD {0})", standard);
    }
  }
}

const SourceRule kRule("header-needs-newer-standard", check);

}  // namespace
}  // namespace cuvet
