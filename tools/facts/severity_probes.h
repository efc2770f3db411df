#pragma once

#include <array>

#include "parse/severities.h"
#include "probing.h"

namespace cuvet {

constexpr std::array kProbedStandards = {14, 17, 20};

/// A line of severity-probes.txt.
struct SeverityProbe : Probe {
  const ClangWarning* warning = nullptr;
  bool isC = false;
};

/// Fails unless each sample draws its warning, and no error, from Clang in some standard.
Expected<std::vector<SeverityProbe>> readSeverityProbes(const std::string& path);

}  // namespace cuvet
