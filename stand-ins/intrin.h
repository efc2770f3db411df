// The compiler's own functions that libraries commonly use on x64. The vector intrinsics are not here.
#pragma once

#include <corecrt.h>

#define __CUVET_INTERLOCKED(T, suffix)               \
  T _InterlockedAnd##suffix(T volatile*, T);         \
  T _InterlockedOr##suffix(T volatile*, T);          \
  T _InterlockedXor##suffix(T volatile*, T);         \
  T _InterlockedExchange##suffix(T volatile*, T);    \
  T _InterlockedExchangeAdd##suffix(T volatile*, T); \
  T _InterlockedCompareExchange##suffix(T volatile*, T, T);
#define __CUVET_COUNTING(T, suffix)             \
  T _InterlockedIncrement##suffix(T volatile*); \
  T _InterlockedDecrement##suffix(T volatile*);
#define __CUVET_VOLATILE(bits)                                        \
  __int##bits __iso_volatile_load##bits(const volatile __int##bits*); \
  void __iso_volatile_store##bits(volatile __int##bits*, __int##bits);

#ifdef __cplusplus
extern "C" {
#endif
__CUVET_INTERLOCKED(char, 8)
__CUVET_INTERLOCKED(short, 16)
__CUVET_INTERLOCKED(long, )
__CUVET_INTERLOCKED(__int64, 64)
__CUVET_COUNTING(short, 16)
__CUVET_COUNTING(long, )
__CUVET_COUNTING(__int64, 64)
__CUVET_VOLATILE(8)
__CUVET_VOLATILE(16)
__CUVET_VOLATILE(32)
__CUVET_VOLATILE(64)

void* _InterlockedExchangePointer(void* volatile*, void*);
long _InterlockedAdd(long volatile*, long);
__int64 _InterlockedAdd64(__int64 volatile*, __int64);
void* _InterlockedCompareExchangePointer(void* volatile*, void*, void*);
unsigned char _BitScanForward(unsigned long*, unsigned long);
unsigned char _BitScanReverse(unsigned long*, unsigned long);
unsigned char _BitScanForward64(unsigned long*, unsigned __int64);
unsigned char _BitScanReverse64(unsigned long*, unsigned __int64);
unsigned short __popcnt16(unsigned short), __lzcnt16(unsigned short);
unsigned __popcnt(unsigned), __lzcnt(unsigned), _tzcnt_u32(unsigned);
unsigned __int64 __popcnt64(unsigned __int64), __lzcnt64(unsigned __int64), _tzcnt_u64(unsigned __int64);
unsigned __int64 __umulh(unsigned __int64, unsigned __int64);
unsigned __int64 _umul128(unsigned __int64, unsigned __int64, unsigned __int64*);
unsigned __int64 _udiv128(unsigned __int64, unsigned __int64, unsigned __int64, unsigned __int64*);
unsigned __int64 __rdtsc(void), __readgsqword(unsigned long), _xgetbv(unsigned);
__int64 __mulh(__int64, __int64), _mul128(__int64, __int64, __int64*);
void __cpuid(int[4], int), __cpuidex(int[4], int, int);
void __debugbreak(void), __faststorefence(void), __nop(void), __stosb(unsigned char*, unsigned char, size_t);
void _mm_pause(void), _mm_mfence(void), _mm_lfence(void), _mm_sfence(void), _ReadBarrier(void), _ReadWriteBarrier(void),
    _WriteBarrier(void);
#ifdef __cplusplus
}
#endif
