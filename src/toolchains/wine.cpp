#include "toolchains/wine.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "support/files.h"
#include "support/interrupts.h"
#include "support/progress.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

constexpr unsigned kStartSeconds = 600;

std::string prefixFolder() { return joinPath(storeFolder(), "wine"); }

/// With no display, no menu entries, and no offer to install .NET or a browser. Programs find the server through the
/// temporary folder, so a worker's own must not show.
Strings inPrefix(const Strings& command) {
  Strings words = {"env",
                   "--unset=DISPLAY",
                   "--unset=WAYLAND_DISPLAY",
                   "--unset=WINEARCH",
                   "--unset=TMPDIR",
                   "WINEPREFIX=" + prefixFolder(),
                   "WINEDEBUG=-all",
                   "WINEDLLOVERRIDES=mscoree=;mshtml=;winemenubuilder.exe=d"};
  llvm::append_range(words, command);
  return words;
}

std::string serverOf(const std::string& wine) {
  const std::string beside = joinPath(parentPath(wine), "wineserver");
  return isFile(beside) ? beside : "wineserver";
}

/// Waits until cuvet closes the pipe or dies. Every session holds `lock` in shared mode.
[[noreturn]] void keep(int pipe, int lock, const std::string& server) {
  setsid();
  for (const int number : kStopSignals) std::signal(number, SIG_IGN);
  // Among them may be the pipe of another session, which would then never end.
  for (int other = STDERR_FILENO + 1; other < FD_SETSIZE; ++other) {
    if (other != pipe && other != lock) close(other);
  }

  for (char byte = 0; read(pipe, &byte, 1) < 0 && errno == EINTR;) {
  }
  if (flock(lock, LOCK_EX | LOCK_NB) == 0) {
    for (const char* action : {"--kill", "--wait"})
      llvm::consumeError(runProcess(inPrefix({server, action}), kStartSeconds).takeError());
  }
  _exit(0);
}

/// Wine's own background programs start here, so that they belong to no worker.
Error boot(const std::string& wine) {
  if (!isFile(prefixFolder() + "/system.reg")) notify("making a prefix for Wine in " + prefixFolder());
  // This fails if another session has started the server.
  if (Error error = runProcess(inPrefix({serverOf(wine), "--persistent=300"}), kStartSeconds).takeError()) return error;
  return outputOf(inPrefix({wine, "cmd", "/c", "exit"}), kStartSeconds).takeError();
}

}  // namespace

Expected<std::string> findWine() {
  if (!llvm::Triple(llvm::sys::getProcessTriple()).isX86())
    return failure("nvcc's Windows front end needs an x86-64 machine");
  for (const char* name : {"wine", "wine64"}) {
    if (auto program = findProgram(name)) return *program;
  }
  return failure(
      "nvcc's Windows front end needs Wine; on Debian or Ubuntu, `apt install --no-install-recommends wine wine64`");
}

Expected<std::unique_ptr<WineSession>> WineSession::start() {
  auto wine = findWine();
  if (!wine) return wine.takeError();
  if (Error error = createFolder(prefixFolder())) return error;
  const int lock = open((prefixFolder() + "/sessions.lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
  std::array<int, 2> ends{};
  if (lock < 0 || flock(lock, LOCK_SH) != 0 || pipe2(ends.data(), O_CLOEXEC) != 0)
    return failure("cannot use {0}: {1}", prefixFolder(), std::strerror(errno));
  const pid_t keeper = fork();
  if (keeper == 0) keep(ends[0], lock, serverOf(*wine));
  close(ends[0]);
  close(lock);
  auto session = std::make_unique<WineSession>(*wine, keeper, ends[1]);
  if (keeper < 0) return failure("cannot start Wine: {0}", std::strerror(errno));
  if (Error error = withFileLock(storeLockFor(prefixFolder()), [&] { return boot(*wine); })) return error;
  return session;
}

WineSession::~WineSession() {
  close(pipe_);
  if (keeper_ > 0) waitpid(keeper_, nullptr, 0);
}

Expected<ProcessResult> WineSession::run(const Strings& command, StringRef libraryFolder) const {
  Strings words = {fmt("WINEPATH=Z:{0}", libraryFolder), "LC_ALL=C.UTF-8", wine_};
  llvm::append_range(words, command);
  auto result = runProcess(inPrefix(words), 0);
  // Once in some thousand starts Wine ends before the program has run, and says nothing.
  if (result && !result->succeeded() && result->output.empty()) result = runProcess(inPrefix(words), 0);
  if (result) llvm::erase(result->output, '\r');
  return result;
}

}  // namespace cuvet
