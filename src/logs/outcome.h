#pragma once

#include <optional>

#include "support/text.h"

namespace cuvet {

/// A line by which a tool says that the job failed, whether or not it says why.
struct FailureSign {
  /// How to make the tool print the cause.
  StringRef howToSeeMore;
  /// Whether a job that passes may print such a line too.
  bool isWeak = false;
};

/// `line` has no colour codes or prefixes of the build tool.
std::optional<FailureSign> failureSignIn(StringRef line);

/// Follows the runs of pip, CMake and their like through a log. An error within a run that passed was a probe's.
class ToolRuns {
 public:
  ToolRuns();
  /// Takes any line, as it is in the log.
  void noteStart(StringRef raw, size_t number);
  /// Whether a tool says by this line that its job passed.
  bool noteSuccess(StringRef line, size_t number);
  /// The last line of a run that passed and has this line; 0 if there is none.
  size_t passedRunAround(size_t number) const;

 private:
  /// For each tool, the first line of its present run, or 0.
  std::vector<size_t> starts_;
  /// First and last lines.
  std::vector<std::pair<size_t, size_t>> passed_;
};

}  // namespace cuvet
