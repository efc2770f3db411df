#pragma once

#include <vadefs.h>

typedef va_list __gnuc_va_list;

#define va_start(list, last) ((void)(list = (va_list) & (last)))
#define va_arg(list, type) (*(type*)((list += 8) - 8))
#define va_end(list) ((void)(list = 0))
#define va_copy(to, from) ((void)((to) = (from)))
