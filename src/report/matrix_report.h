#pragma once

#include "compile/shards.h"

namespace cuvet {

/// Each distinct error once, then a grid of the targets.
void writeMatrixText(llvm::raw_ostream& out, const MatrixResults& results);

}  // namespace cuvet
