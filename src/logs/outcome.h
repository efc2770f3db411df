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

/// Whether a tool says by this line that the whole job passed.
bool reportsSuccess(StringRef line);

}  // namespace cuvet
