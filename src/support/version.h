#pragma once

namespace cuvet {

/// The build and the packages read it from this line.
constexpr const char* kVersion = "0.2.0";

}  // namespace cuvet
