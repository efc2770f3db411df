#include "support/workers.h"

#include <poll.h>

#include <chrono>

#include <llvm/Support/Threading.h>

#include "support/interrupts.h"
#include "support/worker.h"

namespace cuvet {
namespace {

using Clock = std::chrono::steady_clock;
struct Running {
  size_t job = 0;
  Clock::time_point deadline;
  std::unique_ptr<Worker> worker;
};

}  // namespace

void runWorkers(size_t count, WorkerLimits limits, const std::function<Expected<std::string>(size_t)>& work,
                const std::function<void(size_t, Expected<std::string>)>& done) {
  const size_t jobs = llvm::hardware_concurrency(limits.jobs).compute_thread_count();
  const InterruptScope interrupts;
  std::vector<Running> running;
  size_t next = 0;
  while (!interrupts.received() && (next < count || !running.empty())) {
    for (; next < count && running.size() < jobs; ++next) {
      auto worker = Worker::start([&] { return work(next); });
      if (worker) {
        running.push_back({next, Clock::now() + std::chrono::seconds(limits.seconds), std::move(*worker)});
      } else {
        done(next, worker.takeError());
      }
    }
    std::vector<pollfd> pipes;
    pipes.reserve(running.size());
    for (const Running& one : running) pipes.push_back({one.worker->pipe(), POLLIN, 0});
    if (pipes.empty() || poll(pipes.data(), pipes.size(), 200) < 0) continue;
    for (auto [one, pipe] : llvm::zip(running, pipes)) {
      const bool closed = pipe.revents != 0 && one.worker->drain();
      if (!closed && Clock::now() < one.deadline) continue;
      Expected<std::string> result = closed ? one.worker->finish() : failure("it ran past the time limit");
      one.worker.reset();
      done(one.job, std::move(result));
    }
    llvm::erase_if(running, [](const Running& one) { return !one.worker; });
  }
}

}  // namespace cuvet
