#pragma once

#include "model/target.h"

namespace cuvet {

// What real compilers said of the samples in tools/facts/construct-probes.txt, of Clang's built-in functions, and of
// each GPU. A release that was not tried refuses what both of its neighbours do.

/// Whether the target's CUDA compiler, nvcc or Clang, refuses the construct.
bool cudaCompilerRefuses(const Target& target, StringRef construct);
/// Whether the compiler of its host code does, if that is GCC or Clang.
bool hostCompilerRefuses(const Target& target, StringRef construct);

/// The construct of calling `__builtin_NAME`.
std::string callOf(StringRef builtin);
/// The construct of asking Clang for code for a GPU.
std::string compilingFor(Arch arch);

}  // namespace cuvet
