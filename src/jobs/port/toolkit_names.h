#pragma once

#include "support/text.h"

namespace cuvet {

/// Whether CUDA declares it and, by its spelling, a project is unlikely to have chosen it by chance.
bool isToolkitName(StringRef name);
/// The few functions of CUDA's, such as `umin`, whose names have no prefix and which HIP spells otherwise.
bool isUnprefixedFunction(StringRef name);
/// The toolkit's macros for calling conventions, which are empty on Linux.
bool isCallingConvention(StringRef name);
/// Whether it is one of the macros that count the releases of CUDA or a library, which HIP counts otherwise.
bool isVersionMacro(StringRef name);
/// Whether NVIDIA's compiler or headers define this macro, and AMD's do not.
bool isNvidiaMacro(StringRef name);
/// Whether it is a header of the toolkit or of another of NVIDIA's libraries.
bool isNvidiaHeader(StringRef name);

}  // namespace cuvet
