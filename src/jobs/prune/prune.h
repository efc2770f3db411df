#pragma once

#include "jobs/prune/retirement.h"
#include "project/transaction.h"

namespace cuvet::prune {

struct PruneRequest {
  Strings paths;
  Strings targets;
  /// As `OLD=NEW`.
  Strings retire;
};

struct Pruning {
  /// With the changes that passed their proof.
  Transaction transaction;
  std::vector<PruneNote> changes;
  /// What looks dead and is left to a person.
  std::vector<PruneNote> kept;
  /// Workaround macros that the changes make trivial.
  std::vector<Retirement> offers;
  /// Files that were left alone, wholly or in part, with the reasons.
  std::set<std::pair<std::string, std::string>> skipped;
  /// The retirements that were dropped: the file that stands in the way, and why.
  std::vector<std::pair<std::string, std::string>> refusals;
  /// The target that stood in for the floor that nobody stated.
  std::string assumedTarget;
  Strings remarks;
  size_t fileCount = 0;
};

/// Works out what can go. It writes nothing.
Expected<Pruning> planPruning(const PruneRequest& request);

}  // namespace cuvet::prune
