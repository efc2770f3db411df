#pragma once

#include <set>

#include "engine/analysis.h"
#include "support/workers.h"

namespace cuvet {

struct RunOptions {
  WorkerLimits limits{0, 300};
  bool useCache = true;
  /// Nothing is fetched.
  bool offline = false;
  /// One environment is read, without the bodies of library functions, and the facts speak for the others.
  bool quick = false;
  /// With `quick`: a source's parses run side by side, for one who waits for a single answer.
  bool isHurried = false;
  /// The file of accepted findings, if one is to be applied.
  std::string baseline;
  /// If given, only the sources that read one of these are checked.
  std::optional<std::set<std::string>> changedFiles;
  /// What each parse records for the proof of an edit.
  Detail detail = Detail::None;
};

enum class Purpose : uint8_t {
  /// Units that have nothing to do with CUDA, or with the change, are skipped.
  Check,
  /// Every unit is analysed, and with the run's Detail.
  Proof,
};

}  // namespace cuvet
