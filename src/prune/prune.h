#pragma once

#include "project/edits.h"
#include "prune/retirement.h"

namespace cuvet {

struct PruneRequest {
  Strings paths;
  Strings targets;
  /// As `OLD=NEW`.
  Strings retire;
};

struct Pruning {
  EditSet edits;
  Strings boundary;
  std::vector<PruneNote> changes;
  /// What looks dead and is left to a person.
  std::vector<PruneNote> kept;
  /// Workaround macros that the changes make trivial.
  std::vector<Retirement> offers;
  /// Files that were left alone, with the reason.
  std::map<std::string, std::string> skipped;
  Strings remarks;
  size_t fileCount = 0;
};

/// Works out what can go. It writes nothing.
Expected<Pruning> planPruning(const PruneRequest& request, SourceFiles& files);

}  // namespace cuvet
