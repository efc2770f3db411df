#pragma once

#include "project/project.h"

namespace cuvet {

/// An open entry for each part of a target, such as its release of CUDA or of HIP, of which there are no facts.
std::vector<Unanalyzed> targetsWithoutFacts(const Project& project);

}  // namespace cuvet
