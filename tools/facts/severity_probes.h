#pragma once

#include <array>

#include "frontend/severities.h"

namespace cuvet {

constexpr std::array kProbedStandards = {14, 17, 20};

/// A line of severity-probes.txt.
struct SeverityProbe {
  const ClangWarning* warning = nullptr;
  bool isC = false;
  size_t line = 0;
  std::string sample;

  /// Code whose errors are reported in the file `probe-LINE`.
  std::string code(bool inDeviceCode) const;
};

/// Fails unless each sample draws its warning, and no error, from Clang in some standard.
Expected<std::vector<SeverityProbe>> readSeverityProbes(const std::string& path);

}  // namespace cuvet
