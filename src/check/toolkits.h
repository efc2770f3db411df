#pragma once

#include "project/settings.h"
#include "toolchains/toolchain.h"

namespace cuvet {

/// The toolkits whose headers `check` parses.
struct ToolkitChoice {
  Toolchain first;
  /// Of another major release, for the files that do not parse with the first.
  std::optional<Toolchain> second;
};

/// With no toolkit on the machine, one is installed, unless `offline`.
Expected<ToolkitChoice> chooseToolkits(const Settings& settings, bool offline);

}  // namespace cuvet
