#pragma once

#include <optional>

#include "model/version.h"

namespace cuvet {

/// Why a CUDA release does not take what a build asks for.
struct Refusal {
  std::string rule;
  std::string message;
  /// Empty where the rule's own will do.
  std::string help;
  auto operator<=>(const Refusal&) const = default;
};

/// Oldest first.
std::vector<Version> releasesAccepting(Arch arch);

/// Each of these gives nothing if the release takes it, or is too new to be known.
std::optional<Refusal> refusalOfArchitecture(Arch arch, Version release);
std::optional<Refusal> refusalOfStandard(int standard, Version release);
/// By its long name.
std::optional<Refusal> refusalOfOption(StringRef option, Version release);
/// `name` is as `-l` takes it.
std::optional<Refusal> refusalOfLibrary(StringRef name, Version release);

}  // namespace cuvet
