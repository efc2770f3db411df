// Instructions of PTX, and device functions of CUDA that HIP lacks, in plain C++.
#pragma once

#include <hip/hip_runtime.h>

#include <type_traits>

#if defined(__HIPCC__) || defined(__CUDACC__)

namespace portable {

template <class T>
__device__ T lowBits(unsigned count) {
  return count >= 8 * sizeof(T) ? ~T(0) : (T(1) << count) - 1;
}

template <class T>
__device__ T bfe(T value, unsigned position, unsigned length) {
  using Bits = typename std::make_unsigned<T>::type;
  constexpr unsigned width = 8 * sizeof(T);
  position &= 0xff;
  length &= 0xff;
  if (length == 0) return 0;
  const unsigned last = position + length > width ? width - 1 : position + length - 1;
  const Bits fill = std::is_signed<T>::value && (Bits(value) >> last & 1) != 0 ? ~Bits(0) : 0;
  if (position >= width) return T(fill);
  const Bits field = lowBits<Bits>(last + 1 - position);
  return T((Bits(value) >> position & field) | (fill & ~field));
}

template <class T>
__device__ T bfi(T field, T base, unsigned position, unsigned length) {
  position &= 0xff;
  if (position >= 8 * sizeof(T)) return base;
  const T place = lowBits<T>(length & 0xff) << position;
  return (base & ~place) | (field << position & place);
}

// Unlike __byte_perm, it takes the top bit of a selector to ask for the byte's sign.
__device__ inline unsigned prmt(unsigned low, unsigned high, unsigned selectors) {
  const unsigned long long bytes = static_cast<unsigned long long>(high) << 32 | low;
  unsigned result = 0;
  for (int index = 0; index < 4; ++index, selectors >>= 4) {
    const unsigned byte = bytes >> 8 * (selectors & 7) & 0xff;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * index;
  }
  return result;
}

__device__ inline unsigned lop3(unsigned a, unsigned b, unsigned c, unsigned table) {
  unsigned result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((table >> row & 1) != 0) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  }
  return result;
}

template <class Half>
__device__ unsigned long long pack(Half low, Half high) {
  return static_cast<unsigned long long>(high) << 8 * sizeof(Half) | low;
}

template <class Half, class Low, class High>
__device__ void unpack(unsigned long long whole, Low& low, High& high) {
  low = Half(whole);
  high = Half(whole >> 8 * sizeof(Half));
}

// PTX reads and writes memory whatever type it has in C++.
template <class T, class Address, class... Results>
__device__ void load(Address address, Results&... results) {
  typedef const T __attribute__((may_alias)) Part;
  Part* next = (Part*)address;
  const int inOrder[] = {(results = *next++, 0)...};
  static_cast<void>(inOrder);
}

template <class T, class Address, class... Values>
__device__ void store(Address address, Values... values) {
  typedef T __attribute__((may_alias)) Part;
  Part* next = (Part*)address;
  const int inOrder[] = {(*next++ = values, 0)...};
  static_cast<void>(inOrder);
}

// A load or store that other blocks must see, or see the effect of, past the GPU's first cache.
template <class T>
struct Words {
  using Word =
      typename std::conditional<alignof(T) % 8 == 0, unsigned long long,
                                typename std::conditional<alignof(T) % 4 == 0, unsigned,
                                                          typename std::conditional<alignof(T) % 2 == 0, unsigned short,
                                                                                    unsigned char>::type>::type>::type;
  Word words[sizeof(T) / sizeof(Word)];
};

template <class T>
__device__ T loadCoherent(const T* address) {
  Words<T> copy;
  auto* next = reinterpret_cast<const volatile typename Words<T>::Word*>(address);
  for (auto& word : copy.words) word = *next++;
  T value;
  memcpy(static_cast<void*>(&value), &copy, sizeof value);
  return value;
}

template <class T, class Value>
__device__ void storeCoherent(T* address, Value given) {
  const T value = given;
  Words<T> copy;
  memcpy(&copy, &value, sizeof value);
  auto* next = reinterpret_cast<volatile typename Words<T>::Word*>(address);
  for (const auto word : copy.words) *next++ = word;
}

// CUDA's other hints to the cache change only the speed.
template <class T>
__device__ T loadCached(const T* address) {
  return *address;
}

template <class T, class Value>
__device__ void storeCached(T* address, Value value) {
  *address = value;
}

template <class Change>
__device__ unsigned changeForSystem(unsigned* address, Change change) {
  unsigned seen = *static_cast<volatile unsigned*>(address);
  for (unsigned expected = ~seen; seen != expected;) {
    expected = seen;
    seen = atomicCAS_system(address, expected, change(expected));
  }
  return seen;
}

__device__ inline unsigned atomicInc_system(unsigned* address, unsigned limit) {
  return changeForSystem(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

__device__ inline unsigned atomicDec_system(unsigned* address, unsigned limit) {
  return changeForSystem(address, [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

// In device code, cudaMalloc and cudaFree use the heap of malloc and free.
template <class T>
__device__ hipError_t heapMalloc(T** pointer, size_t size) {
  *pointer = static_cast<T*>(malloc(size));
  return *pointer != nullptr || size == 0 ? hipSuccess : hipErrorOutOfMemory;
}

__device__ inline hipError_t heapFree(void* pointer) {
  free(pointer);
  return hipSuccess;
}

// CUDA promises anything from no time to twice the time.
__device__ inline void nanosleep(unsigned) {
#ifdef __HIP_PLATFORM_AMD__
  __builtin_amdgcn_s_sleep(1);
#endif
}

template <class Part, class Word>
__device__ int partOf(Word word, int index) {
  return Part(unsigned(word) >> 8 * sizeof(Part) * index);
}

template <class Word>
__device__ Word dot(Word a, Word b, Word sum, int count, int firstByte) {
  constexpr bool isSigned = std::is_signed<Word>::value;
  using Byte = typename std::conditional<isSigned, signed char, unsigned char>::type;
  using Short = typename std::conditional<isSigned, short, unsigned short>::type;
  unsigned result = sum;
  for (int index = 0; index < count; ++index)
    result += (count == 4 ? partOf<Byte>(a, index) : partOf<Short>(a, index)) * partOf<Byte>(b, firstByte + index);
  return Word(result);
}

__device__ inline int dp4a(int a, int b, int sum) { return dot(a, b, sum, 4, 0); }
__device__ inline unsigned dp4a(unsigned a, unsigned b, unsigned sum) { return dot(a, b, sum, 4, 0); }
__device__ inline int dp2a_lo(int a, int b, int sum) { return dot(a, b, sum, 2, 0); }
__device__ inline unsigned dp2a_lo(unsigned a, unsigned b, unsigned sum) { return dot(a, b, sum, 2, 0); }
__device__ inline int dp2a_hi(int a, int b, int sum) { return dot(a, b, sum, 2, 2); }
__device__ inline unsigned dp2a_hi(unsigned a, unsigned b, unsigned sum) { return dot(a, b, sum, 2, 2); }

template <class Part>
__device__ int saturated(int value) {
  constexpr int width = 8 * sizeof(Part);
  constexpr int least = std::is_signed<Part>::value ? -(1 << (width - 1)) : 0;
  constexpr int most = least + (1 << width) - 1;
  return value < least ? least : (value > most ? most : value);
}

template <class Part, class Operation>
__device__ unsigned byPart(unsigned first, unsigned second, Operation operation) {
  unsigned result = 0;
  for (int index = 0; index < int(4 / sizeof(Part)); ++index) {
    const unsigned part = operation(partOf<Part>(first, index), partOf<Part>(second, index));
    result |= (part & lowBits<unsigned>(8 * sizeof(Part))) << 8 * sizeof(Part) * index;
  }
  return result;
}

#define PORTABLE_BY_PART(name, Type, result)                                 \
  __device__ inline unsigned name(unsigned first, unsigned second) {         \
    using Part = Type;                                                       \
    return byPart<Part>(first, second, [](int a, int b) { return result; }); \
  }
#define PORTABLE_UNSIGNED(name, result) \
  PORTABLE_BY_PART(name##2, unsigned short, result) PORTABLE_BY_PART(name##4, unsigned char, result)
#define PORTABLE_SIGNED(name, result) \
  PORTABLE_BY_PART(name##2, short, result) PORTABLE_BY_PART(name##4, signed char, result)
#define PORTABLE_BOTH(name, result) PORTABLE_SIGNED(name##s, result) PORTABLE_UNSIGNED(name##u, result)

PORTABLE_UNSIGNED(vadd, a + b)
PORTABLE_UNSIGNED(vsub, a - b)
PORTABLE_SIGNED(vaddss, saturated<Part>(a + b))
PORTABLE_UNSIGNED(vaddus, saturated<Part>(a + b))
PORTABLE_SIGNED(vsubss, saturated<Part>(a - b))
PORTABLE_UNSIGNED(vsubus, saturated<Part>(a - b))
PORTABLE_UNSIGNED(vavgu, (a + b + 1) / 2)
PORTABLE_UNSIGNED(vhaddu, (a + b) / 2)
PORTABLE_UNSIGNED(vcmpeq, -int(a == b))
PORTABLE_UNSIGNED(vcmpne, -int(a != b))
PORTABLE_BOTH(vcmpgt, -int(a > b))
PORTABLE_BOTH(vcmpge, -int(a >= b))
PORTABLE_BOTH(vcmplt, -int(b > a))
PORTABLE_BOTH(vcmple, -int(b >= a))
PORTABLE_BOTH(vmax, a > b ? a : b)
PORTABLE_BOTH(vmin, a > b ? b : a)
PORTABLE_BOTH(vabsdiff, a > b ? a - b : b - a)

#undef PORTABLE_BOTH
#undef PORTABLE_SIGNED
#undef PORTABLE_UNSIGNED
#undef PORTABLE_BY_PART

__device__ inline unsigned vsadu4(unsigned a, unsigned b) { return dp4a(vabsdiffu4(a, b), 0x01010101U, 0U); }
__device__ inline unsigned vsads4(unsigned a, unsigned b) { return dp4a(vabsdiffs4(a, b), 0x01010101U, 0U); }

}  // namespace portable

#endif
