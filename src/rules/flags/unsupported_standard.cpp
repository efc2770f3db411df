#include "facts/limits.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const CompileCommand& command = context.command;
  if (command.standard == 0 || (!command.usesNvcc && command.language != Language::Cuda)) return;
  const auto accepts = [&](Version release) {
    return !limitsOf(release).known || llvm::is_contained(limitsOf(release).standards, command.standard);
  };
  const auto first = llvm::find_if(knownReleases(), accepts);
  const std::string name = fmt("c++{0:D2}", command.standard);
  context.reportFlag(FlagFault::standard(command.standard), context.passes.whereTarget([&](const Target& target) {
    return target.isNvcc() && !accepts(target.version);
  }),
                     first == knownReleases().end() ? fmt("no nvcc takes -std={0}", name)
                                                    : fmt("-std={0} needs CUDA {1}", name, first->str()));
}

const SourceRule kRule("unsupported-standard", check);

}  // namespace
}  // namespace cuvet
