#pragma once

#include <vector>

#include "model/target.h"

namespace cuvet {

/// The versions that a range of this part (nvcc, cuda, gcc, msvc, clang, hip or dpcpp) stands for, oldest first.
const std::vector<Version>& knownVersions(StringRef part);

/// One target for each known version in the pattern's ranges. A missing version is filled in: every release for
/// nvcc, and for other parts the newest that suits the rest. Ranges of both CUDA and torch give their released pairs.
Expected<std::vector<Target>> expandTargets(ArrayRef<std::string> patterns, const OwnLibraries& own = {});

/// Every release with facts, with GCC and with MSVC, and the current Clang.
Strings defaultTargets();
/// For a project that is written in HIP: the releases of ROCm whose headers can be had.
Strings defaultHipTargets();
/// Every released pair of torch and a CUDA release with facts, with GCC and with MSVC.
Strings defaultTorchTargets(Version oldestTorch);

/// The newest CUDA release that this Clang knows of.
Version newestToolkitForClang(Version clang);

}  // namespace cuvet
