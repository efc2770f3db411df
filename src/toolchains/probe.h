#pragma once

#include <optional>

#include "toolchains/toolchain.h"

namespace cuvet {

/// Seconds that a compiler gets to answer a question about itself.
constexpr unsigned kProbeSeconds = 20;

/// The CUDA toolkit under `root`, told from its files. Runs nothing.
std::optional<Toolchain> readToolkit(StringRef root);

/// The toolkit that this nvcc really uses, which for a wrapper script is not beside it.
Expected<Toolchain> askNvcc(const std::string& nvcc);

Expected<Version> askVersion(ToolchainKind kind, const std::string& compiler);

/// Where a GCC or Clang looks for <headers> when it compiles C++.
Expected<Strings> askIncludeFolders(const std::string& compiler);

}  // namespace cuvet
