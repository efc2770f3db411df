#pragma once

#include <cstdint>

#include "guards/trace.h"
#include "toolchains/toolset.h"

namespace cuvet {

enum class Depth : uint8_t { Syntax, Full };

/// The command lines that compile the traced file on a real toolchain; all must succeed. They write only into the
/// working folder.
std::vector<Strings> realCommands(const Trace& trace, const HeaderSearch& search, const Target& target,
                                  const Toolset& toolset, Depth depth);

}  // namespace cuvet
