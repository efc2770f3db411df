// Read before anything else. The borrowed headers were written for GCC, and their words for it have been renamed to
// these.
#pragma once

#define __CUVET_GNUC 13
#define __CUVET_GNUC_MINOR 4
#define __CUVET_MINGW 1
#define __CRT__NO_INLINE 1
#define __USE_MINGW_ANSI_STDIO 0
#define _UCRT 1
#define _MSVC_STL_VERSION 143
#define _CPPLIB_VER 650
#define _HAS_CXX17 (_MSVC_LANG > 201402L)
#define _HAS_CXX20 (_MSVC_LANG > 201703L)
#define __cuvet_nothing(...)
#define __cuvet_no(...) 0

#define __CUVET_ATOMIC_LOCK_FREE 2
#define __cuvet_builtin_expect(value, expected) (value)
#define __cuvet_builtin_constant_p(value) 0
#define __cuvet_builtin_unreachable() ((void)0)
#define __cuvet_builtin_inf() __builtin_huge_val()
#define __cuvet_builtin_inff() __builtin_huge_valf()
#define __cuvet_builtin_infl() __builtin_huge_val()
#define __cuvet_builtin_huge_vall() __builtin_huge_val()
#define __cuvet_builtin_nanl(tag) __builtin_nan(tag)
#define __cuvet_builtin_nansl(tag) __builtin_nans(tag)

typedef char* __cuvet_builtin_va_list;

#ifdef __cplusplus
class type_info;

namespace std {
template <class, class>
struct __iterator_traits;

// CCCL names this without including a header for it.
template <class Iterator>
using _Iterator_traits_base = __iterator_traits<Iterator, void>;
}  // namespace std

// Nothing is ever run, so each of GCC's other built-in functions needs only the type of its result.
template <class Result, class... Arguments>
constexpr Result __cuvet_builtin(const Arguments&...) {
  return Result();
}

template <class Value, class... Arguments>
Value __cuvet_atomic(const volatile Value*, const Arguments&...);

template <class T>
struct __cuvet_complex {
  T real, imag;

  constexpr __cuvet_complex(T real = 0, T imag = 0) : real(real), imag(imag) {}
  template <class U>
  constexpr __cuvet_complex(__cuvet_complex<U> other) : real((T)other.real), imag((T)other.imag) {}

  constexpr void operator+=(__cuvet_complex other) { *this = {real + other.real, imag + other.imag}; }
  constexpr void operator-=(__cuvet_complex other) { *this = {real - other.real, imag - other.imag}; }
  constexpr void operator*=(__cuvet_complex other) {
    *this = {real * other.real - imag * other.imag, real * other.imag + imag * other.real};
  }
  constexpr void operator/=(__cuvet_complex other) {
    const T norm = other.real * other.real + other.imag * other.imag;
    *this *= {other.real / norm, -other.imag / norm};
  }
};

template <class Value>
constexpr int __cuvet_leading_zeros(Value value, int bits = 8 * sizeof(Value)) {
  return value == 0 ? bits : __cuvet_leading_zeros<Value>(value >> 1, bits - 1);
}

constexpr int __cuvet_trailing_zeros(unsigned long long value) {
  return value == 0 || (value & 1) != 0 ? 0 : 1 + __cuvet_trailing_zeros(value >> 1);
}

constexpr int __cuvet_ones(unsigned long long value) {
  return value == 0 ? 0 : (int)(value & 1) + __cuvet_ones(value >> 1);
}

// Nearly every header of Microsoft's STL brings these in, and few of libstdc++'s do.
#include <intrin.h>

#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <limits>
#endif
