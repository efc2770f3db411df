#include <hip/hip_runtime.h>
#include "warp.cuh"

int khz(const hipDeviceProp_t& prop) { return prop.clockRate; }
void stop() { hipDeviceReset(); }
__global__ void total(int* p) { *p = fromBelow(*p); }
