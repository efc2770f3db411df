#pragma once

#include <sys/types.h>

#include "support/files.h"

namespace cuvet {

/// A forked process that does one job. It leads a process group and has a temporary folder, and both end with it.
class Worker {
 public:
  static Expected<std::unique_ptr<Worker>> start(const std::function<Expected<std::string>()>& work);
  Worker(pid_t process, int pipe, TemporaryFolder scratch)
      : process_(process), pipe_(pipe), scratch_(std::move(scratch)) {}
  Worker(const Worker&) = delete;
  /// Kills it if it is not finished.
  ~Worker();

  /// For poll().
  int pipe() const { return pipe_; }
  /// Reads what is ready. True once the worker has closed its end.
  bool drain();
  /// What the job returned, once drained.
  Expected<std::string> finish();

 private:
  int reap();

  pid_t process_;
  int pipe_;
  TemporaryFolder scratch_;
  std::string output_;
  bool isReaped_ = false;
};

}  // namespace cuvet
