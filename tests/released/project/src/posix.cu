#include <unistd.h>

__global__ void fill(float* p) {
  const uint i = threadIdx.x;
  p[i] = M_PI;
}
double4 origin;
