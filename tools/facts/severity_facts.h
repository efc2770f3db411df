#pragma once

#include "tables.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// The tables `probed`, `refused` and `tolerated`: where this nvcc, GCC or Clang departs from the severities that
/// cuvet's own Clang has by default.
Expected<Tables> readSeverities(const Toolchain& compiler, const std::string& probesPath);

}  // namespace cuvet
