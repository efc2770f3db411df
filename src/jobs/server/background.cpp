#include "jobs/server/background.h"

#include <poll.h>
#include <unistd.h>

namespace cuvet {
namespace {

/// A burst of keystrokes starts no work.
constexpr int kQuietMilliseconds = 20;

}  // namespace

void Background::submit(Job job, bool isUrgent) {
  cancel(job.key);
  if (isUrgent) worker_.reset();
  jobs_.insert(isUrgent ? jobs_.begin() : jobs_.end(), std::move(job));
}

void Background::cancel(StringRef key) {
  if (!jobs_.empty() && jobs_.front().key == key) worker_.reset();
  llvm::erase_if(jobs_, [&](const Job& job) { return job.key == key; });
}

void Background::startNext() {
  Error error = Worker::start([&]() -> Expected<std::string> {
                  // Standard output is the protocol's.
                  dup2(STDERR_FILENO, STDOUT_FILENO);
                  auto value = jobs_.front().work();
                  if (!value) return value.takeError();
                  return fmt("{0}", *value);
                }).moveInto(worker_);
  if (error) finishFirst(std::move(error));
}

void Background::finishFirst(Expected<std::string> output) {
  const Job job = std::move(jobs_.front());
  jobs_.pop_front();
  worker_.reset();
  job.done(output ? llvm::json::parse(*output) : output.takeError());
}

bool Background::workUntilInput() {
  while (!interrupts_.received()) {
    std::array<pollfd, 2> ends = {{{STDIN_FILENO, POLLIN, 0}, {worker_ ? worker_->pipe() : -1, POLLIN, 0}}};
    const bool waitsToStart = !worker_ && !jobs_.empty();
    const int ready = poll(ends.data(), ends.size(), waitsToStart ? kQuietMilliseconds : -1);
    if (ends[0].revents != 0) return true;
    if (ready == 0) startNext();
    if (ends[1].revents != 0 && worker_->drain()) finishFirst(worker_->finish());
  }
  return false;
}

}  // namespace cuvet
