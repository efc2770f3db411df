#pragma once

#include "tables.h"

namespace cuvet {

/// What this ROCm release declares, and its counterparts to the names of CUDA.
Expected<Tables> readRocm(Version release);

}  // namespace cuvet
