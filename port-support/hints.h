// Some calls of CUDA only tell the driver how to be faster. HIP has no use for them.
#pragma once

#include <hip/hip_runtime.h>

namespace hints {

template <class... Arguments>
hipError_t ignore(const Arguments&...) {
  return hipSuccess;
}

}  // namespace hints
