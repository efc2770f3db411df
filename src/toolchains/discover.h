#pragma once

#include "toolchains/toolchain.h"

namespace cuvet {

/// The toolchains of one kind, in order of preference: `configured` (folders or compilers from cuvet.toml), the
/// environment, PATH, the usual folders, conda prefixes, then cuvet's own installs from the newest down.
/// `problems` gets the reason for each compiler that is there and could not be asked about itself.
std::vector<Toolchain> discoverToolchains(ToolchainKind kind, ArrayRef<std::string> configured,
                                          Strings* problems = nullptr);

}  // namespace cuvet
