#pragma once

#include "support/text.h"

namespace cuvet {

/// Every CUDA source under `folder`, sorted, in hidden and linked folders too. Build folders and installed packages
/// hold none of the project's. A folder is read once, however many links lead to it.
Strings findCudaSources(const std::string& folder);

}  // namespace cuvet
