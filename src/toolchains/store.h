#pragma once

#include "toolchains/toolchain.h"

namespace cuvet {

// The store holds one folder for each toolchain that cuvet installed. A folder counts only once its manifest is
// in it, and the manifest is written last and atomically: an interrupted install is invisible. The folder cannot
// be built elsewhere and renamed, because conda writes the prefix's path into its files.

std::string storeFolder();
std::string storeFolderFor(const ToolchainRequest& request);
/// The lock that installs and removals of this toolchain hold.
std::string storeLockFor(StringRef folder);

std::optional<Toolchain> readManifest(StringRef folder);
Error writeManifest(const Toolchain& toolchain);
std::vector<Toolchain> managedToolchains();

/// A folder for Clang's --cuda-path, which wants bin/, include/, lib64/ and nvvm/ side by side. Conda's are not.
Expected<std::string> viewForClang(const Toolchain& toolkit);

/// Removes the managed toolchains that match, and returns them.
Expected<std::vector<Toolchain>> removeToolchain(const ToolchainRequest& request);

}  // namespace cuvet
