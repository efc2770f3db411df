#pragma once

#include "tables.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// What this HIP release declares, and its counterparts to the names of CUDA.
Expected<Tables> readHip(const Toolchain& hip);

}  // namespace cuvet
