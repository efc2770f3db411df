#pragma once

#include "support/text.h"

namespace cuvet {

/// The headers that one environment was made of.
struct EnvironmentRecord {
  struct Part {
    std::string name;
    std::string version;
    /// False where the machine's own stood in for the pinned package.
    bool isPinned = true;
    bool operator==(const Part&) const = default;
  };

  /// "CUDA 12.9 and libstdc++ 14".
  std::string name;
  std::vector<Part> parts;
  bool operator==(const EnvironmentRecord&) const = default;
};

}  // namespace cuvet
