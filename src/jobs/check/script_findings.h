#pragma once

#include "jobs/check/flag_policy.h"
#include "model/results.h"

namespace cuvet {

/// Reports, at their lines, what the project's build scripts ask for and a target's release refuses. Where the commands
/// are known, those tell better than a script's text: their faults are only given their lines and fixes here.
void checkBuildScripts(Project& project, FlagPolicy& policy, Results& results);

}  // namespace cuvet
