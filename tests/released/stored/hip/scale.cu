#include <hip/hip_runtime.h>
#include <vector>
#include <string>

template <class T>
__global__ void scale(T* p) {
  *p *= 2;
}
template __global__ void scale(float*);
int least(int a, int b) { return std::min(a, b) + std::to_string(a).size(); }
