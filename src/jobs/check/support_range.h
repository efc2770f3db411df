#pragma once

#include "engine/engine.h"
#include "model/results.h"

namespace cuvet {

/// How far the project reaches along one line of targets, such as CUDA releases with GCC.
struct SupportRange {
  /// The first target beyond one end of the range, and what stands in its way.
  struct Obstacle {
    std::string version;
    std::string target;
    std::vector<Finding> errors;
    /// Where it has no errors but could not be analysed.
    std::string unknown;
  };

  std::string title;
  /// The longest run on which no fault is known; empty if there is none.
  Strings versions;
  std::optional<Obstacle> older;
  std::optional<Obstacle> newer;
};

/// A range for each of `selection`'s targets or, if it names none, for releases, compilers and architectures.
Expected<std::vector<SupportRange>> findSupportRanges(const Selection& selection, const RunOptions& options);

}  // namespace cuvet
