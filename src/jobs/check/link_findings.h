#pragma once

#include "engine/engine.h"
#include "jobs/check/flag_policy.h"
#include "model/results.h"

namespace cuvet {

/// Reports what compiles, and then fails when the files are linked.
void checkLinks(const Project& project, ArrayRef<UnitResult> units, FlagPolicy& policy, Results& results);

}  // namespace cuvet
