#pragma once

#include "compile/compiler_pool.h"

namespace cuvet {

struct ReduceRequest {
  /// Positions in the project's targets.
  size_t bad = 0;
  std::optional<size_t> good;
  std::string output;
  unsigned seconds = 1800;
  CompileOptions compile;
};

/// The hidden option of `reduce` by which C-Vise calls tryCandidate.
constexpr const char* kTryOption = "--try-candidate";

/// Writes the smallest file that it finds for the project's one source, as it goes, and gives its lines.
Expected<size_t> reduce(Project& project, const ReduceRequest& request);

}  // namespace cuvet
