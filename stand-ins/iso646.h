// Outside its conformance mode, MSVC has these words only as macros.
#pragma once

#if !defined(__cplusplus) || !__CUVET_HAS_OPERATOR_WORDS
#define and &&
#define and_eq &=
#define bitand &
#define bitor |
#define compl ~
#define not !
#define not_eq !=
#define or ||
#define or_eq |=
#define xor ^
#define xor_eq ^=
#endif
