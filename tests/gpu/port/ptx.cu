#include <cstdio>

constexpr int kThreads = 4096;
constexpr int kResults = 31;

#define LOAD_FOUR "ld.global.nc.v4.u32"

__device__ unsigned mixed(unsigned seed) {
  seed *= 2654435761U;
  return (seed ^ seed >> 15) * 2246822519U;
}

__global__ void compute(unsigned* all, const uint4* table) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned* results = all + thread * kResults;
  const unsigned a = mixed(thread + 1), b = mixed(a), c = mixed(b);
  const unsigned position = thread % 67, length = thread / 67 % 67;
  unsigned long long wide = 0, field = 0;
  int signedField = 0;
  asm("mov.u32 %0, %%laneid;" : "=r"(*results++));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(*results++));
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(*results++));
  asm("bfe.u32 %0, %1, %2, %3;" : "=r"(*results++) : "r"(a), "r"(position), "r"(length));
  asm("bfe.s32 %0, %1, %2, %3;" : "=r"(signedField) : "r"(a), "r"(position), "r"(length));
  *results++ = signedField;
  asm("bfi.b32 %0, %1, %2, %3, %4;" : "=r"(*results++) : "r"(a), "r"(b), "r"(position), "r"(length));
  asm("mov.b64 %0, {%1, %2};" : "=l"(wide) : "r"(a), "r"(b));
  asm("bfe.u64 %0, %1, %2, %3;" : "=l"(field) : "l"(wide), "r"(position), "r"(length));
  asm("mov.b64 {%0, %1}, %2;" : "=r"(results[0]), "=r"(results[1]) : "l"(field));
  results += 2;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(*results++) : "r"(a), "r"(b), "r"(c));
  asm("lop3.b32 %0, %1, %2, %3, 0xca;" : "=r"(*results++) : "r"(a), "r"(b), "r"(c));
  asm("bfind.u32 %0, %1;" : "=r"(*results++) : "r"(a >> thread % 32));
  asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(*results++) : "r"(a), "r"(b), "r"(position));
  asm("mul.hi.u32 %0, %1, %2;" : "=r"(*results++) : "r"(a), "r"(b));
  asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(*results++) : "r"(a), "r"(b), "r"(c));
  asm volatile("bar.sync 0;");
  uint4 row;
  asm(LOAD_FOUR " {%0, %1, %2, %3}, [%4+16];"
      : "=r"(row.x), "=r"(row.y), "=r"(row.z), "=r"(row.w)
      : "l"(table + thread % 3));
  asm volatile("st.global.cg.u32 [%0], %1;" ::"l"(results++), "r"(row.x + 3 * row.w) : "memory");
  asm volatile("membar.gl;");
  *results++ = __ldcg(table + thread % 4).z + __ldcs(&table->y);
  *results++ = __dp4a(int(a), int(b), int(c));
  *results++ = __dp4a(a, b, c);
  *results++ = __dp2a_lo(int(a), int(b), int(c)) ^ __dp2a_hi(a, b, c);
  *results++ = __vadd4(a, b) ^ __vsub2(a, c);
  *results++ = __vaddss4(a, b) ^ __vaddus2(a, c);
  *results++ = __vsubss2(a, b) ^ __vsubus4(a, c);
  *results++ = __vavgu4(a, b) ^ __vhaddu2(a, c);
  *results++ = __vcmpeq4(a & 0x03030303, b & 0x03030303) ^ __vcmpne2(a & 0x10001, c & 0x10001);
  *results++ = __vcmpgts4(a, b) ^ __vcmpleu2(a, c) ^ __vcmplts2(b, c) ^ __vcmpgeu4(b, c);
  *results++ = __vmaxs4(a, b) ^ __vminu2(a, c);
  *results++ = __vabsdiffs2(a, b) ^ __vabsdiffu4(a, c);
  *results++ = __vsadu4(a, b) + 1024 * __vsads4(a, c);
  *results = thread % 9;
  atomicInc_system(results++, 5);
  *results = thread % 9;
  atomicDec_system(results++, 5);
}

int main() {
  unsigned* results = nullptr;
  uint4* table = nullptr;
  cudaMallocManaged(&results, sizeof(unsigned) * kThreads * kResults);
  cudaMallocManaged(&table, sizeof(uint4) * 4);
  for (unsigned row = 0; row < 4; ++row) table[row] = make_uint4(row, row + 10, row + 20, row + 30);
  cudaMemset(results, 0, sizeof(unsigned) * kThreads * kResults);
  compute<<<kThreads / 128, 128>>>(results, table);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  for (int result = 0; result < kResults; ++result) {
    unsigned digest = 0;
    for (int thread = 0; thread < kThreads; ++thread) digest = digest * 31 + results[thread * kResults + result];
    printf("%x ", digest);
  }
}
