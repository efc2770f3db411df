#include <unistd.h>

__global__ void fill(float* p) {
  const uint i = threadIdx.x;
  p[i] = M_PI;
}
double4 origin;
template <class T>
__global__ void scale(T* p);
void launch(float* p) { scale<<<1, 1>>>(p); }
