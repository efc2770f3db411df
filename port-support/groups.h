// The reductions and scans of CUDA's cooperative groups, for tiles and coalesced groups. HIP has the groups alone.
#pragma once

#include <hip/hip_runtime.h>

#ifdef __HIP_PLATFORM_AMD__
#include <hip/hip_cooperative_groups.h>

// A tile shuffles with these, which HIP has only for numbers.
#define PORTABLE_SHUFFLE(name)                                                                      \
  template <class T, unsigned count>                                                                \
  __device__ HIP_vector_type<T, count> name(HIP_vector_type<T, count> value, int lane, int width) { \
    T parts[count];                                                                                 \
    memcpy(parts, &value, sizeof parts);                                                            \
    for (T& part : parts) part = name(part, lane, width);                                           \
    memcpy(static_cast<void*>(&value), parts, sizeof parts);                                        \
    return value;                                                                                   \
  }

PORTABLE_SHUFFLE(__shfl)
PORTABLE_SHUFFLE(__shfl_up)
PORTABLE_SHUFFLE(__shfl_down)
PORTABLE_SHUFFLE(__shfl_xor)

#undef PORTABLE_SHUFFLE

namespace cooperative_groups {

#define PORTABLE_OPERATION(name, result)                                     \
  template <class T>                                                         \
  struct name {                                                              \
    __device__ T operator()(const T& a, const T& b) const { return result; } \
  };

PORTABLE_OPERATION(plus, a + b)
PORTABLE_OPERATION(less, b < a ? b : a)
PORTABLE_OPERATION(greater, a < b ? b : a)
PORTABLE_OPERATION(bit_and, (a & b))
PORTABLE_OPERATION(bit_or, (a | b))
PORTABLE_OPERATION(bit_xor, (a ^ b))

#undef PORTABLE_OPERATION

// HIP's groups shuffle only numbers, and CUDA's any plain value.
template <class Group, class T>
__device__ T valueOfRank(const Group& group, T value, unsigned rank) {
  int words[(sizeof(T) + sizeof(int) - 1) / sizeof(int)] = {};
  memcpy(words, &value, sizeof value);
  for (int& word : words) word = group.shfl(word, rank);
  memcpy(static_cast<void*>(&value), words, sizeof value);
  return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Operation operation = {}) {
  const unsigned rank = group.thread_rank();
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = valueOfRank(group, value, rank >= distance ? rank - distance : rank);
    if (rank >= distance) value = operation(earlier, value);
  }
  return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Operation operation = {}) {
  const unsigned rank = group.thread_rank();
  const T earlier = valueOfRank(group, inclusive_scan(group, value, operation), rank > 0 ? rank - 1 : 0);
  return rank > 0 ? earlier : T();
}

template <class Group, class T, class Operation>
__device__ auto reduce(const Group& group, T value, Operation operation) -> decltype(operation(value, value)) {
  const decltype(operation(value, value)) own = value;
  return valueOfRank(group, inclusive_scan(group, own, operation), group.size() - 1);
}

}  // namespace cooperative_groups
#else
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#endif
