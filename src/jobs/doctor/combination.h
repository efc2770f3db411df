#pragma once

#include <optional>
#include <vector>

#include "model/version.h"

namespace cuvet {

/// What a machine has. The driver and the GPUs must stay, and the rest is kept where it can be.
struct Installed {
  std::optional<Version> driver;
  std::vector<Arch> gpus;
  std::optional<Version> nvcc;
  std::optional<Version> torch;
  std::optional<Version> torchCuda;
  std::optional<Version> python;
};

/// Versions that were made for each other.
struct Combination {
  Version python;
  std::string torch;
  Version cuda;
  int gcc = 0;

  /// They make a fresh environment, and need no root.
  Strings commands() const;
};

/// Nothing if no PyTorch that is known suits both the driver and the GPUs.
std::optional<Combination> bestCombination(const Installed& installed);

}  // namespace cuvet
