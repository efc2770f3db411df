#include "compile/slurm.h"

#include <unistd.h>

#include <llvm/Support/FileSystem.h>

#include "support/files.h"
#include "support/interrupts.h"
#include "support/process.h"
#include "support/progress.h"

namespace cuvet {
namespace {

constexpr unsigned kSlurmSeconds = 120;
constexpr unsigned kAttempts = 2;
constexpr unsigned kUnansweredLimit = 30;

// Everything that varies comes as an argument. Exit statuses 0, 1 and 3 all mean that there are results.
constexpr const char* kScript = R"(#!/bin/sh
cuvet=$1 result=$2/$SLURM_ARRAY_TASK_ID.json count=$3
shift 3
"$cuvet" matrix --shard "$SLURM_ARRAY_TASK_ID/$count" --format json "$@" >"$result.part"
case $? in 0 | 1 | 3) mv "$result.part" "$result" ;; *) exit 1 ;; esac
)";

/// SQUEUE_STATES, SCANCEL_PARTITION and their like would hide the job from those programs.
void forgetFiltersOfTheUser() {
  Strings names;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (startsWithAny(*entry, {"SQUEUE_", "SCANCEL_"})) names.push_back(StringRef(*entry).split('=').first.str());
  }
  for (const std::string& name : names) unsetenv(name.c_str());
}

class JobArray {
 public:
  JobArray(const Strings& arguments, const SlurmOptions& options, std::string folder)
      : arguments_(arguments), options_(options), folder_(std::move(folder)) {}

  Expected<MatrixResults> run() {
    if (Error error = writeAtomically(folder_ + "/task.sh", kScript)) return error;
    for (unsigned attempt = 0; attempt < kAttempts && !tasks(false).empty(); ++attempt) {
      if (attempt > 0) notify(fmt("submitting again, for the lost {0}", joinProse(tasks(false))));
      if (Error error = submitAndWait()) return error;
      if (attempt + 1 == kAttempts) break;
      if (Error error = discardStoppedTasks()) return error;
    }
    Strings paths;
    for (const std::string& task : tasks(true)) paths.push_back(resultOf(task));
    if (paths.empty()) return failure("no Slurm task left results; their logs are in {0}", folder_);
    auto results = mergeShards(paths);
    if (results && results->missingShards.empty()) {
      removeFolder(folder_);
    } else {
      notify("the tasks' logs are in " + folder_);
    }
    return results;
  }

 private:
  std::string resultOf(const std::string& task) const { return fmt("{0}/{1}.json", folder_, task); }

  Strings tasks(bool finished) const {
    // Listing the folder also makes NFS notice new files.
    const Strings present = listFolder(folder_);
    Strings numbers;
    for (unsigned task = 1; task <= options_.shards; ++task) {
      if (llvm::is_contained(present, resultOf(std::to_string(task))) == finished)
        numbers.push_back(std::to_string(task));
    }
    return numbers;
  }

  /// Slurm signals a task's compilers before the task, which may so live to write that they were stopped.
  Error discardStoppedTasks() const {
    for (const std::string& task : tasks(true)) {
      const auto results = llvm::expectedToOptional(mergeShards(resultOf(task)));
      const auto wasStopped = [](const Cell& cell) { return cell.reason.starts_with(Cell::kStopped); };
      if (!results || llvm::none_of(results->cells, wasStopped)) continue;
      if (const auto code = llvm::sys::fs::remove(resultOf(task)))
        return failure("cannot remove {0}: {1}", resultOf(task), code.message());
    }
    return Error::success();
  }

  Error submitAndWait() {
    const InterruptScope interrupts;
    Strings command = {"sbatch",
                       "--parsable",
                       "--job-name=cuvet",
                       "--array=" + llvm::join(tasks(false), ","),
                       "--output=" + folder_ + "/%a.log",
                       "--chdir=" + absolutePath(".")};
    llvm::append_range(command, options_.sbatch);
    llvm::append_values(command, folder_ + "/task.sh", executablePath(), folder_, std::to_string(options_.shards));
    llvm::append_range(command, arguments_);
    auto answer = outputOf(command, kSlurmSeconds);
    if (!answer) return answer.takeError();
    const auto job = firstMatch(*answer, R"((?m)^(\d+))");
    if (!job) return failure("sbatch did not name a job: {0}", *answer);
    notify(fmt("submitted Slurm job {0}", *job));
    cluster_ = firstMatch(*answer, R"((?m)^\d+;(\S+))");
    Error error = wait(*job, interrupts);
    if (error || interrupts.received()) llvm::consumeError(onCluster({"scancel", *job}).takeError());
    if (interrupts.received()) removeFolder(folder_);
    return error;
  }

  Expected<ProcessResult> onCluster(Strings command) const {
    if (cluster_) command.insert(command.begin() + 1, "--clusters=" + *cluster_);
    return runProcess(command, kSlurmSeconds);
  }

  Error wait(const std::string& job, const InterruptScope& interrupts) const {
    Progress progress("waiting for Slurm", options_.shards);
    for (unsigned unanswered = 0, shown = 0, round = 0; !interrupts.received(); ++round) {
      auto queue = onCluster({"squeue", "--noheader", "--format=%i", "--jobs=" + job});
      if (!queue) return queue.takeError();
      for (const size_t finished = tasks(true).size(); shown < finished; ++shown) progress.advance("");
      // squeue may print a cluster's name or a warning too. Slurm forgets a job some minutes after its end.
      const bool isListed = firstMatch(queue->output, R"((?m)^\s*(\d+)(?:_\S+)?\s*$)").has_value();
      if (queue->succeeded() ? !isListed : StringRef(queue->output).contains("Invalid job id")) break;
      unanswered = queue->succeeded() ? 0 : unanswered + 1;
      if (unanswered == kUnansweredLimit) return failure("squeue keeps failing: {0}", queue->output);
      sleep(std::min(1 + (round / 20), 15U));
    }
    return Error::success();
  }

  const Strings& arguments_;
  const SlurmOptions& options_;
  std::string folder_;
  /// Where the job went, if sbatch had a choice.
  std::optional<std::string> cluster_;
};

}  // namespace

Expected<MatrixResults> runOnSlurm(const Strings& arguments, const SlurmOptions& options) {
  if (options.sharedFolder.empty())
    return failure("--executor slurm needs --shared FOLDER, a folder that the nodes can write to");
  if (Error error = createFolder(options.sharedFolder)) return error;
  llvm::SmallString<256> folder;
  if (const auto code =
          llvm::sys::fs::createUniqueDirectory(joinPath(absolutePath(options.sharedFolder), "cuvet"), folder)) {
    return failure("cannot write in {0}: {1}", options.sharedFolder, code.message());
  }
  forgetFiltersOfTheUser();
  return JobArray(arguments, options, folder.str().str()).run();
}

}  // namespace cuvet
