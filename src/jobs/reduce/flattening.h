#pragma once

#include "guards/trace.h"

namespace cuvet {

/// The traced source with the project's headers in place of their #include lines and -include flags. All others stay as
/// they are.
std::string flatten(const Trace& trace);

}  // namespace cuvet
