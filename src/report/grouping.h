#pragma once

#include "model/finding.h"

namespace cuvet {

/// Findings with one cause: they say the same in different places, or one change of flags mends them all.
using FindingGroup = std::vector<const Finding*>;

/// The groups of each rule, worst first: by severity, then by the targets that they reach, then by their places.
std::vector<std::vector<FindingGroup>> groupByCause(ArrayRef<Finding> findings);

}  // namespace cuvet
