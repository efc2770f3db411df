#include "support/worker.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "support/interrupts.h"

namespace cuvet {
namespace {

constexpr int kWorkFailed = 3;

[[noreturn]] void runInChild(int pipe, const std::string& scratch, const std::function<Expected<std::string>()>& work) {
  setpgid(0, 0);
  for (const int number : kStopSignals) std::signal(number, [](int) { kill(0, SIGKILL); });
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // What a killed job leaves behind is then removed with its scratch folder.
  setenv("TMPDIR", scratch.c_str(), 1);
  Expected<std::string> result = work();
  const bool succeeded = static_cast<bool>(result);
  llvm::raw_fd_ostream(pipe, /*shouldClose=*/true) << (succeeded ? *result : toString(result.takeError()));
  _exit(succeeded ? 0 : kWorkFailed);
}

}  // namespace

Expected<std::unique_ptr<Worker>> Worker::start(const std::function<Expected<std::string>()>& work) {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return failure("cannot start a worker: {0}", std::strerror(errno));
  llvm::outs().flush();
  const pid_t process = fork();
  if (process == 0) runInChild(ends[1], scratch->path(), work);
  close(ends[1]);
  if (process < 0) {
    close(ends[0]);
    return failure("cannot start a worker: {0}", std::strerror(errno));
  }
  setpgid(process, process);
  return std::make_unique<Worker>(process, ends[0], std::move(*scratch));
}

Worker::~Worker() {
  if (!isReaped_) {
    kill(-process_, SIGKILL);
    reap();
  }
  close(pipe_);
}

bool Worker::drain() {
  std::array<char, 1 << 16> chunk;
  const ssize_t size = read(pipe_, chunk.data(), chunk.size());
  if (size > 0) output_.append(chunk.data(), size);
  return size == 0;
}

int Worker::reap() {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  kill(-process_, SIGKILL);
  isReaped_ = true;
  return status;
}

Expected<std::string> Worker::finish() {
  const int status = reap();
  if (WIFSIGNALED(status)) return failure("the worker died: {0}", strsignal(WTERMSIG(status)));
  if (WEXITSTATUS(status) == kWorkFailed) return failure("{0}", output_);
  if (WEXITSTATUS(status) != 0) return failure("the worker stopped with status {0}", WEXITSTATUS(status));
  return std::move(output_);
}

}  // namespace cuvet
