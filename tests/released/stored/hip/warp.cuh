#pragma once

#define INLINE __forceinline__

__device__ INLINE int fromBelow(int value) {
#if 11000 /* was CUDART_VERSION */ < 9000
  return __shfl_up(value, 1);
#else
  return __shfl_up(value, 1);
#endif
}
