// CUDA's warp functions for warps of 32 lanes, on wavefronts of 32 or 64. Each half of a 64-lane wavefront acts as one
// warp, so 32-bit masks and arithmetic on 32 lanes keep their meaning.
#pragma once

#include <hip/hip_runtime.h>

namespace warp32 {

constexpr int size = 32;

#if defined(__HIPCC__) || defined(__CUDACC__)

#ifdef __HIP_PLATFORM_AMD__
__device__ inline unsigned lane() { return __lane_id() % size; }

__device__ inline unsigned ballot(unsigned mask, int vote) {
  const unsigned long long wavefront = __ballot(vote);
  return static_cast<unsigned>(wavefront >> (__lane_id() & size)) & mask;
}

__device__ inline unsigned activemask() { return ballot(~0U, 1); }

// A wavefront runs in step, so only memory needs ordering.
__device__ inline void syncwarp(unsigned = ~0U) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

#define WARP32_SHUFFLE(name, mask, ...) (static_cast<void>(mask), __##name(__VA_ARGS__))
#else
__device__ inline unsigned lane() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % size;
}
__device__ inline unsigned ballot(unsigned mask, int vote) { return __ballot_sync(mask, vote); }
__device__ inline unsigned activemask() { return __activemask(); }
__device__ inline void syncwarp(unsigned mask = ~0U) { __syncwarp(mask); }

#define WARP32_SHUFFLE(name, mask, ...) __##name##_sync(mask, __VA_ARGS__)
#endif

template <class T>
__device__ T shfl(unsigned mask, T value, int source, int width = size) {
  return WARP32_SHUFFLE(shfl, mask, value, source, width);
}

template <class T>
__device__ T shfl_up(unsigned mask, T value, unsigned distance, int width = size) {
  return WARP32_SHUFFLE(shfl_up, mask, value, distance, width);
}

template <class T>
__device__ T shfl_down(unsigned mask, T value, unsigned distance, int width = size) {
  return WARP32_SHUFFLE(shfl_down, mask, value, distance, width);
}

template <class T>
__device__ T shfl_xor(unsigned mask, T value, int bits, int width = size) {
  return WARP32_SHUFFLE(shfl_xor, mask, value, bits, width);
}

#undef WARP32_SHUFFLE

__device__ inline int any(unsigned mask, int vote) { return ballot(mask, vote) != 0; }
__device__ inline int all(unsigned mask, int vote) { return ballot(mask, !vote) == 0; }
__device__ inline int uni(unsigned mask, int vote) { return any(mask, vote) == all(mask, vote); }

__device__ inline unsigned ballot(int vote) { return ballot(activemask(), vote); }
__device__ inline int any(int vote) { return any(activemask(), vote); }
__device__ inline int all(int vote) { return all(activemask(), vote); }

__device__ inline unsigned lanemask_eq() { return 1U << lane(); }
__device__ inline unsigned lanemask_lt() { return lanemask_eq() - 1; }
__device__ inline unsigned lanemask_le() { return lanemask_lt() | lanemask_eq(); }
__device__ inline unsigned lanemask_gt() { return ~lanemask_le(); }
__device__ inline unsigned lanemask_ge() { return ~lanemask_lt(); }

// The warp's position in its block.
__device__ inline unsigned index() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / size;
}

// Groups with other masks may run the loops below at the same time, so each loop has the same length for all.
template <class T>
__device__ unsigned match_any(unsigned mask, T value) {
  unsigned long long bits = 0;
  memcpy(&bits, &value, sizeof value);
  unsigned matches = 0;
  for (int source = 0; source < size; ++source)
    matches |= static_cast<unsigned>(shfl(mask, bits, source) == bits) << source;
  return matches & ballot(mask, 1);
}

template <class T>
__device__ unsigned match_all(unsigned mask, T value, int* areEqual) {
  *areEqual = match_any(mask, value) == ballot(mask, 1);
  return *areEqual ? mask : 0;
}

template <class T, class Operation>
__device__ T reduce(unsigned mask, T value, Operation operation) {
  const unsigned lanes = ballot(mask, 1);
  if (lanes == ~0U) {
    for (int bit = size / 2; bit > 0; bit /= 2) value = operation(value, shfl_xor(mask, value, bit));
    return value;
  }
  T result = value;
  for (unsigned source = 0; source < size; ++source) {
    const T other = shfl(mask, value, source);
    if (source != lane() && (lanes >> source & 1) != 0) result = operation(result, other);
  }
  return result;
}

#define WARP32_REDUCTION(name, T, result)                           \
  __device__ inline T reduce_##name(unsigned mask, T value) {       \
    return reduce(mask, value, [](T a, T b) { return T(result); }); \
  }

WARP32_REDUCTION(add, int, unsigned(a) + unsigned(b))
WARP32_REDUCTION(add, unsigned, a + b)
WARP32_REDUCTION(min, int, a < b ? a : b)
WARP32_REDUCTION(min, unsigned, a < b ? a : b)
WARP32_REDUCTION(max, int, a < b ? b : a)
WARP32_REDUCTION(max, unsigned, a < b ? b : a)
__device__ inline unsigned reduce_and(unsigned mask, unsigned value) {
  return reduce(mask, value, [](unsigned a, unsigned b) { return a & b; });
}
__device__ inline unsigned reduce_or(unsigned mask, unsigned value) { return ~reduce_and(mask, ~value); }
__device__ inline unsigned reduce_xor(unsigned mask, unsigned value) {
  return reduce(mask, value, [](unsigned a, unsigned b) { return a ^ b; });
}

#undef WARP32_REDUCTION

#endif

}  // namespace warp32
