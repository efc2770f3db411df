#pragma once

#include "model/results.h"
#include "project/traced_unit.h"

namespace cuvet {

/// Few targets that between them take every arm of the project's guards, fall on both sides of every finding, and
/// include each kind of compiler.
Expected<TargetSet> coveringTargets(Project& project, const Results& predicted);

/// A `strategy.matrix` for GitHub Actions.
llvm::json::Value githubMatrix(const TargetSet& chosen, ArrayRef<Target> targets);

}  // namespace cuvet
