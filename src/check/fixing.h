#pragma once

#include "check/check.h"
#include "matrix/compiler_pool.h"
#include "project/transaction.h"

namespace cuvet {

/// Proposes the fixes of `results`, and returns how many were kept.
Expected<size_t> proposeFixes(Transaction& transaction, const Results& results, bool unsafe);

/// Applies fixes until none is left, and returns what a check then finds. With `pool`, the files that were edited are
/// compiled on the real targets, and every edit is undone if one no longer builds where it did.
Expected<Results> fixProject(Project& project, Results results, const RunOptions& options, bool unsafe,
                             CompilerPool* pool);

}  // namespace cuvet
