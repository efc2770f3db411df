#pragma once

#include "guards/passes.h"
#include "toolchains/toolset.h"

namespace cuvet {

// What nvcc passes to its parts on Windows. The options are those of `nvcc --dryrun` on Linux, with Microsoft's mode
// for GCC's, as the strings of nvcc.exe and public logs have it.

/// For Clang's driver, to preprocess as cl.exe would.
Strings preprocessorArguments(const Passes& passes, size_t pass, const Toolset& toolset);
/// For cudafe++ in a host pass, and for cicc in a device pass. Their input and outputs are not among them.
Strings frontEndArguments(const Pass& pass, const CompileCommand& command);
Strings assemblerArguments(Arch arch, const CompileCommand& command);

}  // namespace cuvet
