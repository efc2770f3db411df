#pragma once

#include "check/engine.h"
#include "model/results.h"

namespace cuvet {

/// Predicts where a project does not build, with policies, suppressions and the baseline applied.
Expected<Results> checkProject(Engine& engine, Project& project);
Expected<Results> checkProject(Project& project, const RunOptions& options);

}  // namespace cuvet
