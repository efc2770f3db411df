// No guard: each inclusion follows NDEBUG anew.
#include <corecrt.h>

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#ifdef __cplusplus
extern "C"
#endif
    void __cdecl _wassert(const wchar_t* message, const wchar_t* file, unsigned line);
#define assert(condition) ((void)(!!(condition) || (_wassert(L"" #condition, L"" __FILE__, __LINE__), 0)))
#endif
