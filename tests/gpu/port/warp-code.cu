#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include <cstdio>

namespace cg = cooperative_groups;

constexpr int kThreads = 96;
constexpr int kResults = 15;

__global__ void exchange(unsigned* all) {
  unsigned* results = all + threadIdx.x * kResults;
  const unsigned lane = threadIdx.x % warpSize;
  const unsigned value = threadIdx.x * 2654435761U >> 27;
  const unsigned third = 0x49249249U << lane % 3;
  *results++ = __shfl_sync(0xffffffff, value, 35);
  *results++ = __shfl_down_sync(0xffffffff, value, 5) + 64 * __shfl_up_sync(~0U, value, 3, 8);
  *results++ = __shfl_xor_sync(third, value, 0) + __shfl_sync(third, value, lane % 3);
  *results++ = __ballot_sync(0xffffffff, value & 1);
  *results++ = __ballot_sync(third, value & 2);
  *results++ = __any_sync(third, value == 7) + 2 * __all_sync(third, value != 3);
  *results++ = __match_any_sync(0xffffffff, value);
  int areEqual = 0;
  *results++ = __match_all_sync(third, lane % 3, &areEqual) + areEqual;
  *results++ = __reduce_add_sync(0xffffffff, value);
  *results++ = __reduce_min_sync(third, int(value) - 9);
  *results++ = __reduce_or_sync(third, 1U << value) ^ __reduce_xor_sync(third, value);
  __syncwarp();
  const cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
  *results++ = cg::reduce(tile, value, cg::plus<unsigned>());
  *results++ = cg::reduce(tile, value, cg::greater<unsigned>());
  *results++ = cg::inclusive_scan(tile, value);
  *results++ = cg::exclusive_scan(tile, value);
}

int main() {
  unsigned* results = nullptr;
  cudaMallocManaged(&results, sizeof(unsigned) * kThreads * kResults);
  cudaMemset(results, 0, sizeof(unsigned) * kThreads * kResults);
  exchange<<<1, kThreads>>>(results);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int result = 0; result < kResults; ++result) {
    unsigned digest = 0;
    for (int thread = 0; thread < kThreads; ++thread) digest = digest * 31 + results[thread * kResults + result];
    printf("%x ", digest);
  }
}
