#pragma once

#include "tables.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// Which samples of construct-probes.txt, built-in functions and GPUs an nvcc, GCC or Clang refuses.
Expected<Tables> readConstructs(const Toolchain& compiler, const std::string& probesPath);

}  // namespace cuvet
