#pragma once

#include <vector>

#include "model/index_set.h"
#include "model/target.h"

namespace cuvet {

/// What follows the compiler in the target's name.
StringRef tailOf(const Target& target);

/// Some of the run's targets in few words: "CUDA 13.0+", "MSVC", "nvcc@12.2..12.4+msvc".
std::string describeTargets(const TargetSet& set, ArrayRef<Target> targets);

/// The targets in runs that differ only in the version of the compiler or of a library, and for which `alike` holds,
/// each with its name.
std::vector<std::pair<std::string, TargetSet>> targetRuns(const TargetSet& set, ArrayRef<Target> targets,
                                                          llvm::function_ref<bool(size_t, size_t)> alike);

}  // namespace cuvet
