#pragma once

#include "check/scheduler.h"
#include "model/results.h"

namespace cuvet {

/// Predicts where a project does not build. It keeps what it has read, so that edits can be tried cheaply.
class Checker {
 public:
  /// `options` must outlive it.
  static Expected<Checker> create(const Settings& settings, const RunOptions& options);

  Expected<Results> check(Project& project);
  /// The units' own ledgers, in order, before any policy, suppression or baseline.
  Expected<std::vector<UnitResult>> analyse(Project& project, ArrayRef<const Unit*> units, Purpose purpose);
  const MachineHeaders& machine() const { return first_->machine(); }
  const RunOptions& options() const { return *options_; }

 private:
  Checker() = default;

  const RunOptions* options_ = nullptr;
  std::unique_ptr<Scheduler> first_;
  /// Null if the machine has no toolkit of another major release.
  std::unique_ptr<Scheduler> second_;
};

Expected<Results> checkProject(Project& project, const RunOptions& options);

}  // namespace cuvet
