#pragma once

#include "engine/engine.h"
#include "model/results.h"

namespace cuvet {

/// Sets aside the findings that the comments in `files` cover, and warns of comments that are wrong or needless.
void applySuppressions(const std::set<const SourceFile*>& files, const Project& project, const RunOptions& options,
                       Results& results);

}  // namespace cuvet
