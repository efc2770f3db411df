#pragma once

#include <cstdint>

#include "support/text.h"

namespace cuvet {

/// One of nvcc's options, in any release. Which releases have it is a generated fact.
struct NvccOption {
  enum class Takes : uint8_t { None, One, List };
  enum class Role : uint8_t {
    Define,
    Undefine,
    Include,
    SystemInclude,
    ForcedInclude,
    Language,
    Standard,
    Architecture,
    HostCompiler,
    HostFlags,
    OptionsFile,
    /// Chooses the phase, the files written or the linking: nothing that decides whether a file compiles.
    Output,
    Other,
  };

  /// Written after `--`.
  StringRef name;
  /// Written after `-`.
  StringRef shortName;
  Takes takes;
  Role role;
};

ArrayRef<NvccOption> nvccOptions();

}  // namespace cuvet
