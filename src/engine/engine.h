#pragma once

#include "engine/environments.h"
#include "engine/error_judge.h"
#include "engine/scheduler.h"

namespace cuvet {

struct UnitResult {
  const Unit* unit = nullptr;
  Analysis analysis;
  /// The project's files that it reads.
  std::vector<const SourceFile*> files;
  /// Why it was not analysed, where it need not be.
  std::optional<Explainer> skipped;
  /// Whether the analysis did not come to an end.
  bool hasFailed = false;
  /// The targets that were parsed with their release's headers, or with ones that declare the same for this unit.
  TargetSet judgedByHeaders;
  std::vector<const Environment*> environments;
};

/// Analyses units in their targets' environments. It keeps what it has read, so that edits can be tried cheaply.
class Engine {
 public:
  /// `options` must outlive it.
  static Expected<std::unique_ptr<Engine>> create(const Project& project, const RunOptions& options);

  /// Is given what the first environment showed, if others have yet to be downloaded or will take long.
  using Preview = llvm::function_ref<void(std::vector<UnitResult>)>;

  /// The units' own ledgers, in order, before any policy, suppression or baseline.
  Expected<std::vector<UnitResult>> analyse(Project& project, ArrayRef<const Unit*> units, Purpose purpose,
                                            Preview preview = nullptr);

  const RunOptions& options() const { return options_; }
  /// The environment in which every unit is read first.
  const Environment& firstEnvironment() const { return *first_; }
  const Environments& environments() const { return environments_; }

 private:
  struct UnitWork;
  struct Witness;
  using Workload = std::deque<UnitWork>;

  Engine(const Project& project, const RunOptions& options);

  static std::set<EnvironmentKey> keysDueIn(const Workload& workload);
  static std::vector<UnitResult> firstResultsOf(const Workload& workload);

  Expected<const Environment&> firstEnvironmentOf(const Unit& unit, ArrayRef<Target> targets);
  Error openUnit(Project& project, UnitResult& result, Purpose purpose, Workload& workload);
  static void joinSiblings(Workload& workload);
  Error openUnits(Project& project, ArrayRef<UnitResult*> results, Purpose purpose, Workload& workload);
  /// Whether that brought headers which the environments so far lack.
  bool fetchToolkitLibraries(const Workload& workload);
  /// For the work from position `from` on. Says whether anything had to be parsed.
  Expected<bool> runFirstJobs(Project& project, Workload& workload, size_t from, Purpose purpose);
  Error runBatch(Project& project, ArrayRef<Job*> jobs, Purpose purpose, ArrayRef<Job> sharers);
  Error runCohorts(Project& project, Workload& workload, Purpose purpose);
  Error runWitnesses(Project& project, Workload& workload, Purpose purpose);
  Error addWitness(Project& project, UnitWork& work, Target target);
  static ErrorJudge judgeOf(const UnitWork& work);
  void close(UnitWork& work) const;

  const RunOptions& options_;
  EnvironmentKey firstKey_;
  Environments environments_;
  const Environment* first_ = nullptr;
  Scheduler scheduler_;
};

}  // namespace cuvet
