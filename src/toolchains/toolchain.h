#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/version.h"

namespace cuvet {

enum class ToolchainKind : uint8_t {
  Cuda,
  Gcc,
  Clang,
  Hip,
  Dpcpp,
  /// The toolkit for Windows, whose front end runs under Wine.
  CudaForWindows
};

StringRef spelling(ToolchainKind kind);

/// A toolkit or compiler on this machine.
struct Toolchain {
  ToolchainKind kind = ToolchainKind::Cuda;
  Version version;
  std::string root;
  /// Empty where there are only headers.
  std::string compiler;
  Strings includeFolders;
  /// Where it was found or what it was installed from.
  std::string origin;
  /// Installed by cuvet, and so cuvet's to remove.
  bool managed = false;
  /// The libraries that were added to a managed toolkit.
  Strings libraries;

  /// "cuda@12.4", "gcc@12.2.0".
  std::string name() const;
  std::optional<std::string> findHeader(StringRef name) const;
};

/// `cuda@12.4` or `gcc@12`, as `toolchain install` takes it.
struct ToolchainRequest {
  ToolchainKind kind = ToolchainKind::Cuda;
  Version version;

  static Expected<ToolchainRequest> parse(StringRef text);
  std::string name() const;
  bool matches(const Toolchain& toolchain) const { return toolchain.kind == kind && version.covers(toolchain.version); }
};

}  // namespace cuvet
