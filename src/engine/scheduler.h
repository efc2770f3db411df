#pragma once

#include "engine/preamble_store.h"
#include "engine/run_options.h"
#include "engine/subject.h"

namespace cuvet {

/// The analysis of some or all of a unit's passes in one environment.
struct Job {
  const Subject* subject = nullptr;
  const Environment* environment = nullptr;
  int standard = 0;
  /// The architecture whose device pass the libraries see.
  std::optional<Arch> arch;
  Assignment assignment;

  Analysis analysis;
  /// Whether the analysis did not come to an end. It then has one open entry, which says why.
  bool hasFailed = false;

  /// Those that its analysis speaks for.
  TargetSet targets() const;
};

/// Does jobs, from the cache where it can and otherwise in parallel workers.
class Scheduler {
 public:
  explicit Scheduler(const RunOptions& options) : options_(options), cache_(options.useCache), preambles_(cache_) {}

  /// `sharers` are not run, but count towards the shared headers, so that those are the same ones next time.
  Error run(SourceFiles& files, ArrayRef<Job*> jobs, Purpose purpose, StringRef label, ArrayRef<Job> sharers = {});
  /// Whether the result of any of these is not known yet.
  bool mustParse(ArrayRef<Job*> jobs, Purpose purpose) const;

 private:
  struct Task {
    Job* job = nullptr;
    std::string key;
    /// The preamble's sharing key, if it can use one.
    std::optional<std::string> sharing;
    size_t weight = 0;
  };

  Dialect adapt(Dialect dialect, const Job& job) const;
  std::optional<std::string> share(const Job& job);
  std::optional<Analysis> recall(const std::string& key, const Job& job, Purpose purpose) const;
  Expected<std::string> work(SourceFiles& files, const Task& task) const;
  void finish(const Task& task, Expected<std::string> output);

  const RunOptions& options_;
  Cache cache_;
  PreambleStore preambles_;
  /// While edits are tried, the same text comes up again and again.
  llvm::StringMap<Analysis> remembered_;
};

}  // namespace cuvet
