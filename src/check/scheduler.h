#pragma once

#include <vector>

#include "check/analysis.h"
#include "project/project.h"
#include "support/workers.h"
#include "toolchains/toolchain.h"

namespace cuvet {

struct RunOptions {
  WorkerLimits limits{0, 300};
  bool useCache = true;
  /// Nothing may be installed.
  bool offline = false;
  /// The file of accepted findings, if one is to be applied.
  std::string baseline;
  /// If given, only the sources that read one of these are checked.
  std::optional<std::set<std::string>> changedFiles;
};

struct UnitResult {
  const Unit* unit = nullptr;
  Analysis analysis;
  /// The project's files that it reads.
  std::vector<const SourceFile*> files;
};

/// Analyses each unit that has to do with CUDA, from the cache where it can and otherwise in parallel workers.

Expected<std::vector<UnitResult>> analyseUnits(Project& project, ArrayRef<const Unit*> units, const Toolchain& toolkit,
                                               const RunOptions& options);

}  // namespace cuvet
