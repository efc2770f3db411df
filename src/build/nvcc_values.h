#pragma once

#include "support/text.h"

namespace cuvet {

/// Whether the option, by its long name, is a switch.
bool takesNoValue(StringRef option);
/// What the option takes, in words, if no release of nvcc takes this value for it.
std::optional<StringRef> expectationIfRefused(StringRef option, StringRef value);

}  // namespace cuvet
