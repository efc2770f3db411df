#pragma once

#include "check/analysis.h"
#include "check/preamble_store.h"
#include "project/traced_unit.h"
#include "support/workers.h"
#include "toolchains/toolchain.h"

namespace cuvet {

struct RunOptions {
  WorkerLimits limits{0, 300};
  bool useCache = true;
  /// Nothing is installed.
  bool offline = false;
  /// The file of accepted findings, if one is to be applied.
  std::string baseline;
  /// If given, only the sources that read one of these are checked.
  std::optional<std::set<std::string>> changedFiles;
  /// What each parse records for the proof of an edit.
  Detail detail = Detail::None;
};

struct UnitResult {
  const Unit* unit = nullptr;
  Analysis analysis;
  /// The project's files that it reads.
  std::vector<const SourceFile*> files;
  /// Why it was not analysed, where it need not be.
  std::optional<Explainer> skipped;
  /// Whether the analysis did not come to an end.
  bool hasFailed = false;
};

enum class Purpose : uint8_t {
  /// Units that have nothing to do with CUDA, or with the change, are skipped.
  Check,
  /// Every unit is analysed, and with the run's Detail.
  Proof,
};

/// Analyses units with one toolkit's headers, from the cache where it can and otherwise in parallel workers.
class Scheduler {
 public:
  Scheduler(Toolchain toolkit, Strings systemFolders, const RunOptions& options);

  const Toolchain& toolkit() const { return toolkit_; }
  const MachineHeaders& machine() const { return machine_; }
  /// One result for each unit, in order.
  Expected<std::vector<UnitResult>> analyse(Project& project, ArrayRef<const Unit*> units, Purpose purpose);

 private:
  struct Job {
    UnitResult* result = nullptr;
    std::string key;
    /// The preamble's sharing key, if it can use one.
    std::optional<std::string> sharing;
    size_t weight = 0;
  };

  std::optional<Job> plan(Project& project, UnitResult& result, Purpose purpose);
  std::optional<Analysis> recall(const std::string& key, Purpose purpose) const;
  Expected<std::string> work(Project& project, const Job& job) const;
  void finish(const Job& job, Expected<std::string> output);

  Toolchain toolkit_;
  MachineHeaders machine_;
  const RunOptions& options_;
  Cache cache_;
  std::string machineKey_;
  PreambleStore preambles_;
  /// While edits are tried, the same text comes up again and again.
  llvm::StringMap<Analysis> remembered_;
};

}  // namespace cuvet
