#pragma once

#include "build/command.h"

namespace cuvet {

/// The architectures that nvcc must know beside the virtual ones: those of machine code, and those that a later -arch
/// overrides.
std::vector<Arch> otherArchsOf(const CompileCommand& command);

/// Why this release's nvcc refuses the command's options together, though it has each of them.
std::optional<std::string> conflictIn(const CompileCommand& command, Version release);

}  // namespace cuvet
