#include "rules/rule.h"

namespace cuvet {
namespace {

constexpr const char* kWaiver = "_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH";

// nvcc includes the library before a CUDA file's first line.
void check(SourceContext& context) {
  if (context.command.language != Language::Cuda || context.command.definesMacro(kWaiver)) return;
  const Family& facts = msvcLibraryFacts();
  for (const Row& row : facts.rows("requirements", "cuda")) {
    const Version needed = Version::parse(row.fields[1]).value_or(Version());
    const PassSet failing =
        context.passes.having(facts, row.releases) & context.passes.whereTarget([&](const Target& target) {
          return target.isMsvc() && target.version < needed &&
                 target.hostVersion >= facts.versionsOf(row.releases).front();
        });
    Finding& finding = context.report({context.command.file}, failing,
                                      fmt("this MSVC's standard library needs CUDA {0}", needed.str()));
    finding.flag = FlagFault::missing({kWaiver});
    finding.help = fmt("upgrade CUDA to {0} or later, use an older toolset, or define {1}", needed.str(), kWaiver);
  }
}

const SourceRule kRule("msvc-library-needs-newer-cuda", check);

}  // namespace
}  // namespace cuvet
