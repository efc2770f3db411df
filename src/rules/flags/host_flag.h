#pragma once

#include "support/text.h"

namespace cuvet {

/// Whether a flag that nvcc does not know is spelt as those of GCC or MSVC are.
inline bool isHostCompilerFlag(StringRef flag) {
  return startsWithAny(flag, {"/", "-f", "-W", "-m", "-pthread", "-pedantic", "-pipe", "-O", "-ggdb", "-rdynamic"});
}

}  // namespace cuvet
