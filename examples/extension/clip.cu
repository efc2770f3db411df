#include <ATen/ATen.h>
#include <torch/library.h>

template <class T>
__global__ void clip_below(T* values, int64_t count) {
  const int64_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && values[i] < 0) values[i] = 0;
}

void clip(at::Tensor x) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous(), "x must be a contiguous CUDA tensor");
  AT_DISPATCH_FLOATING_TYPES(x.type(), "clip", [&] {
    clip_below<<<(x.numel() + 255) / 256, 256>>>(x.data_ptr<scalar_t>(), x.numel());
  });
}

TORCH_LIBRARY(clip, library) { library.def("clip(Tensor(a!) x) -> ()", clip); }
