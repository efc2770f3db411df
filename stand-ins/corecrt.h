#pragma once

#include_next <corecrt.h>
#include <sal.h>

// CUDA's headers put these before the runtime's functions.
#undef _CRTIMP
#define _CRTIMP
#define _ACRTIMP
