#pragma once

#include <sys/types.h>

#include "support/process.h"

namespace cuvet {

Expected<std::string> findWine();

/// Keeps Wine's server running for cuvet's own prefix. The last session to end stops it, also if cuvet is killed.
class WineSession {
 public:
  static Expected<std::unique_ptr<WineSession>> start();
  WineSession(std::string wine, pid_t keeper, int pipe) : wine_(std::move(wine)), keeper_(keeper), pipe_(pipe) {}
  WineSession(const WineSession&) = delete;
  ~WineSession();

  /// Runs a Windows program, which looks for its DLLs in `libraryFolder` too.
  Expected<ProcessResult> run(const Strings& command, StringRef libraryFolder) const;

 private:
  std::string wine_;
  pid_t keeper_;
  /// The keeper stops the server once this is closed.
  int pipe_;
};

}  // namespace cuvet
