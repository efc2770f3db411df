#pragma once

#include "model/target.h"

namespace cuvet::prune {

/// The versions of one major number from `firstMinor` to `lastMinor`, or else every version of several major numbers.
struct VersionSpan {
  static constexpr int kLastMajor = 999;
  static constexpr int kLastMinor = 99;

  int firstMajor = 0;
  int lastMajor = kLastMajor;
  int firstMinor = 0;
  int lastMinor = kLastMinor;

  Version first() const { return {firstMajor, firstMinor}; }
  Version last() const { return {lastMajor, lastMinor}; }
  bool operator==(const VersionSpan&) const = default;
};

/// Every toolchain that the targets allow. Unlike a list of targets it holds releases that do not exist yet, and all
/// versions of whatever the targets do not mention.
struct Support {
  std::vector<VersionSpan> cuda;
  std::vector<VersionSpan> gcc;
  std::vector<VersionSpan> clang;
  std::vector<VersionSpan> msvc;
  std::vector<VersionSpan> hip;
  /// By name, the libraries that some target names.
  std::map<std::string, std::vector<VersionSpan>, std::less<>> libraries;
  /// The oldest architecture, where every CUDA target names its own.
  int oldestArch = 0;
  bool namesNvcc = false;
  bool namesClangCuda = false;
  bool namesHip = false;
  bool namesSycl = false;

  static Expected<Support> of(ArrayRef<std::string> patterns, const OwnLibraries& own = {});
};

}  // namespace cuvet::prune
