#pragma once

#include "jobs/prune/meanings.h"

namespace cuvet::prune {

/// Nothing if every supported toolchain would compile from `edited` the tokens of the tree, with NEW for the macro.
std::optional<Doubt> findDoubt(Tree& tree, const Retirement& macro, const RetirementPlan& plan, Meanings& meanings,
                               SourceFiles& edited);

}  // namespace cuvet::prune
