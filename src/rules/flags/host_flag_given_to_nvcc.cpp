#include "rules/flags/host_flag.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  if (!context.command.usesNvcc) return;
  for (const std::string& flag : context.command.unknownFlags) {
    if (!isHostCompilerFlag(flag)) continue;
    context
        .reportFlag(FlagFault::refused(flag), context.passes.nvcc,
                    fmt("{0} is a host compiler's flag, which nvcc does not take", flag))
        .help = fmt("write -Xcompiler={0}; in CMake, limit it to $<COMPILE_LANGUAGE:CXX>", flag);
  }
}

const SourceRule kRule("host-flag-given-to-nvcc", check);

}  // namespace
}  // namespace cuvet
