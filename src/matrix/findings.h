#pragma once

#include "logs/causes.h"
#include "matrix/shards.h"
#include "model/results.h"

namespace cuvet {

/// What `explain` makes of the log of a cell that failed.
std::vector<Cause> explainFailure(const Cell& cell, const Target& target);

/// The failing cells as findings, each under the rule that explains its log, for the formats that `check` has.
Results asFindings(const MatrixResults& matrix, std::string root);

}  // namespace cuvet
