#pragma once

#include "compile/shards.h"
#include "model/results.h"

namespace cuvet {

/// The failing cells as findings, each under the rule that explains its log, for the formats that `check` has.
Results asFindings(const MatrixResults& matrix, std::string root);

}  // namespace cuvet
