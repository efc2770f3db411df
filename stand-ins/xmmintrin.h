// The vector types, and the few intrinsics that code beside CUDA uses without computing with them.
#pragma once

#include <intrin.h>

typedef union __declspec(align(16)) __m128 {
  float m128_f32[4];
} __m128;
typedef struct __declspec(align(16)) __m128d {
  double m128d_f64[2];
} __m128d;
typedef union __declspec(align(16)) __m128i {
  __int64 m128i_i64[2];
} __m128i;
typedef union __declspec(align(32)) __m256 {
  float m256_f32[8];
} __m256;
typedef struct __declspec(align(32)) __m256d {
  double m256d_f64[4];
} __m256d;
typedef union __declspec(align(32)) __m256i {
  __int64 m256i_i64[4];
} __m256i;

#define _MM_HINT_NTA 0
#define _MM_HINT_T0 1
#define _MM_HINT_T1 2
#define _MM_HINT_T2 3

void _mm_prefetch(const char*, int);
