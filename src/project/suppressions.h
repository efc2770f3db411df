#pragma once

#include <vector>

#include "source/source_file.h"

namespace cuvet {

/// `// cuvet: ignore[rule, ...]` after code or on the line above it, or `// cuvet: ignore-file[rule, ...]`.
struct Suppression {
  Location location;
  /// A rule or family; empty if the comment is malformed.
  std::string selector;
  /// The line that it covers; 0 for the whole file.
  unsigned line = 0;
};

std::vector<Suppression> suppressionsIn(const SourceFile& file);

}  // namespace cuvet
