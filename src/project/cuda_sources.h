#pragma once

#include "source/source_file.h"

namespace cuvet {

/// Every CUDA source under `folder`, sorted, in hidden and linked folders too. Build folders and installed packages
/// hold none of the project's. A folder is read once, however many links lead to it.
Strings findCudaSources(const std::string& folder);

/// Takes out of `sources` the CUDA ones that one of `headers` includes, directly or through another, and returns them.
Strings takeFragments(Strings& sources, Strings headers);

/// Whether it is a header that can stand alone, and that has CUDA code or includes a header of the toolkit.
bool isCudaHeader(const std::string& path, SourceFiles& files);

}  // namespace cuvet
