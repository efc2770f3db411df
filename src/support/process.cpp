#include "support/process.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include "support/distrust.h"
#include "support/files.h"

namespace cuvet {

Strings pathFolders() {
  const std::string path = environment("PATH").value_or("");
  Strings folders;
  for (const StringRef folder : splitOn(path, ':')) {
    if (folder.starts_with("/")) appendUnique(folders, folder.str());
  }
  return folders;
}

std::optional<std::string> findProgram(StringRef name) {
  for (const std::string& folder : pathFolders()) {
    std::string path = fmt("{0}/{1}", StringRef(folder).rtrim('/'), name);
    if (llvm::sys::fs::can_execute(path) && !isDistrusted(path)) return path;
  }
  return std::nullopt;
}

Expected<ProcessResult> runProcess(ArrayRef<std::string> arguments, unsigned limitSeconds) {
  const std::string& name = arguments.front();
  const auto program = StringRef(name).contains('/') ? name : findProgram(name);
  if (!program)
    return failure("{0} is not installed or not on PATH{1}", name, distrustsAnything() ? " outside the project" : "");
  if (isDistrusted(*program)) return failure("{0} was not run, because it comes from the project's tree", *program);
  auto scratch = TemporaryFolder::create();
  if (!scratch) return failure("cannot run {0}: {1}", *program, toString(scratch.takeError()));
  auto variables = trustedEnvironment(scratch->path());
  if (!variables) return variables.takeError();
  // The output is kept in memory, since a full disk would swallow the message that says so.
  const int descriptor = memfd_create("output", MFD_CLOEXEC);
  if (descriptor < 0) return failure("cannot run {0}: {1}", *program, std::strerror(errno));
  const llvm::scope_exit release([&] { close(descriptor); });
  const std::string log = fmt("/proc/self/fd/{0}", descriptor);
  const std::vector<StringRef> words(arguments.begin(), arguments.end());
  const std::vector<StringRef> settings(variables->begin(), variables->end());
  std::string problem;
  bool didNotStart = false;
  const int status = llvm::sys::ExecuteAndWait(*program, words, settings, {StringRef(), log, log}, limitSeconds, 0,
                                               &problem, &didNotStart);
  if (didNotStart) return failure("cannot run {0}: {1}", *program, problem);
  auto output = readBytes(log);
  if (!output) return output.takeError();
  return ProcessResult{status, *output + problem};
}

Expected<std::string> outputOf(ArrayRef<std::string> arguments, unsigned limitSeconds) {
  auto result = runProcess(arguments, limitSeconds);
  if (!result) return result.takeError();
  if (result->succeeded()) return result->output;
  return failure("`{0}` failed:\n{1}", shellQuoted(arguments), StringRef(result->output).take_back(1500).trim());
}

}  // namespace cuvet
