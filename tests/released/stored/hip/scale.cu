#include <hip/hip_runtime.h>
#include "scale.cuh"

template <>
void scale<2>(float* __restrict__ p) {
  *p *= 2;
}
