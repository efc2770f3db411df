#pragma once

#include "model/results.h"

namespace cuvet {

/// For each source file: what was parsed for which targets, and what was explained away by what.
void writeLedgerAsText(llvm::raw_ostream& out, const Results& results);

}  // namespace cuvet
