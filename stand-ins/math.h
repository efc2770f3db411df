// Laid out as CUDA's math_functions.h expects of Microsoft's, which it redeclares for the device.
#ifndef __CUVET_MATH_H
#define __CUVET_MATH_H

#include <corecrt.h>

// Each list calls its argument with a result, a name, the parameters and their names. `T` is the floating type.
#define __CUVET_MATH_OF_ONE(F, T, name) F(T, T, name, (T x), (x))
#define __CUVET_MATH_OF_TWO(F, T, name) F(T, T, name, (T x, T y), (x, y))
// clang-format off
#define __CUVET_MATH_UNARY(G, ...)                                                                                     \
  G(__VA_ARGS__, acos) G(__VA_ARGS__, acosh) G(__VA_ARGS__, asin) G(__VA_ARGS__, asinh) G(__VA_ARGS__, atan)           \
  G(__VA_ARGS__, atanh) G(__VA_ARGS__, cbrt) G(__VA_ARGS__, ceil) G(__VA_ARGS__, cos) G(__VA_ARGS__, cosh)             \
  G(__VA_ARGS__, erf) G(__VA_ARGS__, erfc) G(__VA_ARGS__, exp) G(__VA_ARGS__, exp2) G(__VA_ARGS__, expm1)              \
  G(__VA_ARGS__, fabs) G(__VA_ARGS__, floor) G(__VA_ARGS__, lgamma) G(__VA_ARGS__, log) G(__VA_ARGS__, log10)          \
  G(__VA_ARGS__, log1p) G(__VA_ARGS__, log2) G(__VA_ARGS__, logb) G(__VA_ARGS__, nearbyint) G(__VA_ARGS__, rint)       \
  G(__VA_ARGS__, round) G(__VA_ARGS__, sin) G(__VA_ARGS__, sinh) G(__VA_ARGS__, sqrt) G(__VA_ARGS__, tan)              \
  G(__VA_ARGS__, tanh) G(__VA_ARGS__, tgamma) G(__VA_ARGS__, trunc)
#define __CUVET_MATH_BINARY(G, ...)                                                                                    \
  G(__VA_ARGS__, atan2) G(__VA_ARGS__, copysign) G(__VA_ARGS__, fdim) G(__VA_ARGS__, fmax) G(__VA_ARGS__, fmin)        \
  G(__VA_ARGS__, fmod) G(__VA_ARGS__, nextafter) G(__VA_ARGS__, remainder)
#define __CUVET_MATH(F, T)                                                                                             \
  __CUVET_MATH_UNARY(__CUVET_MATH_OF_ONE, F, T)                                                                        \
  __CUVET_MATH_BINARY(__CUVET_MATH_OF_TWO, F, T)                                                                       \
  __CUVET_MATH_OF_TWO(F, T, pow)                                                                                       \
  F(T, int, ilogb, (T x), (x))                                                                                         \
  F(T, long, lrint, (T x), (x))                                                                                        \
  F(T, long, lround, (T x), (x))                                                                                       \
  F(T, long long, llrint, (T x), (x))                                                                                  \
  F(T, long long, llround, (T x), (x))                                                                                 \
  F(T, T, fma, (T x, T y, T z), (x, y, z))                                                                             \
  F(T, T, frexp, (T x, int* n), (x, n))                                                                                \
  F(T, T, ldexp, (T x, int n), (x, n))                                                                                 \
  F(T, T, modf, (T x, T* y), (x, y))                                                                                   \
  F(T, T, nexttoward, (T x, long double y), (x, y))                                                                    \
  F(T, T, remquo, (T x, T y, int* n), (x, y, n))                                                                       \
  F(T, T, scalbln, (T x, long n), (x, n))                                                                              \
  F(T, T, scalbn, (T x, int n), (x, n))
// clang-format on

#define __CUVET_DECLARE(T, Result, name, parameters, arguments) Result __cdecl name parameters;
#define __CUVET_DECLARE_F(T, Result, name, parameters, arguments) Result __cdecl name##f parameters;
#define __CUVET_DECLARE_L(T, Result, name, parameters, arguments) Result __cdecl name##l parameters;

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#define HUGE_VALL ((long double)HUGE_VAL)
#define INFINITY HUGE_VALF
#define NAN __builtin_nanf("0")
#define FP_INFINITE 1
#define FP_NAN 2
#define FP_NORMAL (-1)
#define FP_SUBNORMAL (-2)
#define FP_ZERO 0
#define FP_ILOGB0 (-0x7fffffff - 1)
#define FP_ILOGBNAN 0x7fffffff
#define MATH_ERRNO 1
#define MATH_ERREXCEPT 2
#define math_errhandling 3

typedef float float_t;
typedef double double_t;

#ifdef __cplusplus
extern "C" {
#endif
__CUVET_MATH(__CUVET_DECLARE, double)
__CUVET_MATH(__CUVET_DECLARE_F, float)
__CUVET_MATH(__CUVET_DECLARE_L, long double)

int __cdecl abs(int);
long __cdecl labs(long);
long long __cdecl llabs(long long);
double __cdecl nan(const char*);
float __cdecl nanf(const char*);
long double __cdecl nanl(const char*);
double __cdecl hypot(double, double), _hypot(double, double), _copysign(double, double);
double __cdecl j0(double), j1(double), jn(int, double), y0(double), y1(double), yn(int, double);
float __cdecl _hypotf(float, float), _copysignf(float, float);
long double __cdecl hypotl(long double, long double);
int __cdecl _isnanf(float), _finitef(float);
static __inline float __cdecl hypotf(float x, float y) { return _hypotf(x, y); }
#ifdef __cplusplus
}

extern "C++" {
inline int fpclassify(float) throw() { return FP_NORMAL; }
inline int fpclassify(double) throw() { return FP_NORMAL; }
inline int fpclassify(long double) throw() { return FP_NORMAL; }
inline bool signbit(float x) throw() { return x < 0; }
inline bool signbit(double x) throw() { return x < 0; }
inline bool signbit(long double x) throw() { return x < 0; }

// clang-format off
#define __CUVET_TEST(name) template <class T> inline bool name(T x) throw() { return x == x; }
#define __CUVET_COMPARISON(name) template <class T, class U> inline bool name(T x, U y) throw() { return x < y; }
__CUVET_TEST(isfinite) __CUVET_TEST(isinf) __CUVET_TEST(isnan) __CUVET_TEST(isnormal)
__CUVET_COMPARISON(isgreater) __CUVET_COMPARISON(isgreaterequal) __CUVET_COMPARISON(isless)
__CUVET_COMPARISON(islessequal) __CUVET_COMPARISON(islessgreater) __CUVET_COMPARISON(isunordered)
// clang-format on
}
#endif
#endif

// A later inclusion still brings these.
#ifdef _USE_MATH_DEFINES
#include <corecrt_math_defines.h>
#endif
