#include "rules/arch/header_requirement.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  const CompileCommand& command = context.command;
  const auto namesCccl = [](StringRef folder) { return folder.ends_with("/cccl"); };
  if (command.usesNvcc || llvm::any_of(command.includeFolders, namesCccl) ||
      llvm::any_of(command.systemFolders, namesCccl))
    return;
  const PassSet moved = context.passes.whereTarget(
      [](const Target& target) { return target.isNvcc() && target.version >= Version{13, 0}; });
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (!isOwnToolkitInclude(context, inclusion) ||
        !startsWithAny(inclusion.found.name, {"thrust/", "cub/", "cuda/", "nv/"}))
      continue;
    const PassSet reaching = inclusion.passes & context.trace.find(inclusion.from)->reaching(*inclusion.directive);
    Finding& finding = context.reportFlag(
        FlagFault::missing({"cccl"}), reaching & moved,
        "CUDA 13 keeps Thrust, CUB and libcu++ in include/cccl, which a host compiler is not told of");
    finding.location = inclusion.from->locate(*inclusion.directive);
  }
}

const SourceRule kRule("cccl-include-folder", check);

}  // namespace
}  // namespace cuvet
