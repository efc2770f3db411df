#pragma once

#include "support/text.h"

namespace cuvet {

struct Difference {
  std::string key;
  /// For a list of flags, only those that the other side lacks.
  std::string first;
  std::string second;
};

/// What differs between two reports of `doctor`, or two CMakeCache.txt files, that can change a CUDA build.
/// The likeliest causes come first.
Expected<std::vector<Difference>> compareReports(const std::string& first, const std::string& second);

}  // namespace cuvet
