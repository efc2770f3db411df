#pragma once

#include "engine/engine.h"
#include "model/results.h"

namespace cuvet {

/// Is given what the first environment showed, if others have yet to be downloaded.
using ResultsPreview = llvm::function_ref<void(const Results&)>;

/// Predicts where a project does not build, with policies, suppressions and the baseline applied.
Expected<Results> checkProject(Engine& engine, Project& project, ResultsPreview preview = nullptr);
Expected<Results> checkProject(Project& project, const RunOptions& options);

}  // namespace cuvet
