#pragma once

#include <deque>

#include <llvm/Support/JSON.h>

#include "support/interrupts.h"
#include "support/worker.h"

namespace cuvet {

/// Runs jobs one at a time, each in a worker, while the server waits for its next message.
class Background {
 public:
  struct Job {
    /// A new job takes the place of any other with this key.
    std::string key;
    std::function<Expected<llvm::json::Value>()> work;
    std::function<void(Expected<llvm::json::Value>)> done;
  };

  /// An urgent job goes first, and one that is running waits for its turn again.
  void submit(Job job, bool isUrgent);
  /// Its `done` is not called.
  void cancel(StringRef key);
  /// False if cuvet was told to stop.
  bool workUntilInput();

 private:
  void startNext();
  void finishFirst(Expected<std::string> output);

  /// The first is running if there is a worker.
  std::deque<Job> jobs_;
  InterruptScope interrupts_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace cuvet
