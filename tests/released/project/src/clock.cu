#include "warp.cuh"

int khz(const cudaDeviceProp& prop) { return prop.clockRate; }
void stop() { cudaThreadExit(); }
__global__ void total(int* p) { *p = fromBelow(*p); }
