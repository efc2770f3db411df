#pragma once

#include "jobs/prune/folding.h"

namespace cuvet::prune {

/// A line that some world may read on one side of an edit only.
struct Difference {
  /// The position of the fold to blame.
  size_t fold = 0;
  unsigned line = 0;
};

/// Compares one file with `edited`, which `edits` made of it. `folds` are in order, and are what the edits came from.
std::vector<Difference> findDifferences(Tree& tree, const Support& support, ArrayRef<const Fold*> folds,
                                        const SourceFile& edited, ArrayRef<Edit> edits);

}  // namespace cuvet::prune
