#pragma once

#include <corecrt.h>

#undef NULL
#undef offsetof
#ifdef __cplusplus
#define NULL 0
namespace std {
typedef decltype(nullptr) nullptr_t;
}
using std::nullptr_t;
#else
#define NULL ((void*)0)
#endif
#define offsetof(type, member) __builtin_offsetof(type, member)

typedef double max_align_t;
