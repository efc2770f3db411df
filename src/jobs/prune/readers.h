#pragma once

#include "jobs/prune/inventory.h"

namespace cuvet::prune {

/// Which sources are read by something other than nvcc and its like.
struct OtherReaders {
  explicit OtherReaders(const Inventory& inventory);

  /// By a C or C++ compiler, which has none of CUDA's macros unless it includes their headers.
  SourceSet host;
  /// By NVRTC, which includes no `cuda_runtime.h` by itself.
  SourceSet nvrtc;
};

}  // namespace cuvet::prune
