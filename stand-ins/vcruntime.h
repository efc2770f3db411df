// Microsoft's STL is public, and this header, which it builds on, is not. With these the generator of facts can read
// it.
#pragma once

#include <corecrt.h>
#include <stddef.h>

#define _HAS_EXCEPTIONS 1
#define _NODISCARD
#define _CRT_GUARDOVERFLOW
#define _CRT_SATELLITE_1
#define _CRT_SATELLITE_2
#define _CRT_SATELLITE_CODECVT_IDS
#define _MSVC_CONSTEXPR
#define _Deref_post_opt_valid_
#define _CRT_SATELLITE_CODECVT_IDS_NOIMPORT
#define _CRT_BEGIN_C_HEADER extern "C" {
#define _CRT_END_C_HEADER }
#define _CRT_WARNING_MESSAGE(number, message) message
#define _VCRUNTIME_DISABLED_WARNINGS
#define _UCRT_DISABLED_WARNINGS
#define __CLR_OR_THIS_CALL
#define __CLRCALL_OR_CDECL
#define __CLRCALL_PURE_OR_CDECL
