#pragma once

#include "check/scheduler.h"
#include "model/results.h"

namespace cuvet {

/// Predicts where the project does not build.
Expected<Results> checkProject(Project& project, const RunOptions& options);

}  // namespace cuvet
