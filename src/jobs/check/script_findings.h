#pragma once

#include "jobs/check/flag_policy.h"
#include "model/results.h"

namespace cuvet {

/// Reports, at their lines, what the project's build scripts ask for and a target's release refuses. It does so only
/// where nobody gave the flags, since a compile database or the user knows them better than a script's text tells.
void checkBuildScripts(Project& project, FlagPolicy& policy, Results& results);

}  // namespace cuvet
