#pragma once

#include "tables.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// The functions that nvcc gives every CUDA file of this toolkit, and that this Clang does not.
Expected<Tables> readClang(const Toolchain& clang, const Toolchain& toolkit);

}  // namespace cuvet
