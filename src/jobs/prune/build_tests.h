#pragma once

#include "jobs/prune/folding.h"

namespace cuvet::prune {

/// The tests of CUDA's version in a CMake file that come out the same on every supported release.
std::vector<PruneNote> findSettledBuildTests(const std::string& path, const Support& support);

}  // namespace cuvet::prune
