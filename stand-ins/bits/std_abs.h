#pragma once

#include <math.h>

extern "C++" {
inline long abs(long x) throw() { return labs(x); }
inline long long abs(long long x) throw() { return llabs(x); }
inline float abs(float x) throw() { return fabsf(x); }
inline double abs(double x) throw() { return fabs(x); }
inline long double abs(long double x) throw() { return fabsl(x); }

namespace std {
using ::abs;
}
}
