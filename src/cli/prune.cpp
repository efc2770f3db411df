#include "jobs/prune/prune.h"

#include "cli/subcommand.h"
#include "report/prune_report.h"
#include "support/files.h"
#include "support/progress.h"

namespace cuvet {
namespace {

struct Options {
  prune::PruneRequest request;
  std::string format;
  bool fix = false;
  bool diff = false;
};

Expected<ExitStatus> run(const Options& options) {
  auto pruning = prune::planPruning(options.request);
  if (!pruning) return pruning.takeError();
  if (!pruning->refusals.empty() && pruning->changes.empty())
    return failure("{0}", llvm::join(llvm::make_second_range(pruning->refusals), "; "));
  // What goes cannot be had back, so nothing goes on a guess of which releases are dropped.
  const bool lacksFloor = options.fix && !pruning->assumedTarget.empty();
  if (lacksFloor) {
    pruning->remarks.push_back(
        fmt("nothing was written, because no target was named; give the oldest release that you support, as in "
            "`--target {0}`, or set `targets` in cuvet.toml",
            pruning->assumedTarget));
  } else if (!pruning->assumedTarget.empty()) {
    pruning->remarks.push_back(fmt("no target was named, so {0} was assumed", pruning->assumedTarget));
  }
  auto patch = options.diff ? pruning->transaction.patch(pruning->remarks) : std::string();
  if (!patch) return patch.takeError();
  const bool fixes = options.fix && !lacksFloor;
  if (fixes) {
    if (Error error = pruning->transaction.commit()) return error;
  }
  if (options.format == "json") {
    printJson(toJsonDocument(*pruning, fixes));
  } else {
    llvm::outs() << *patch;
    llvm::raw_ostream& out = options.diff ? llvm::errs() : llvm::outs();
    if (!options.diff) writeChanges(out, *pruning);
    writePruningSummary(out, *pruning, fixes);
  }
  if (!options.fix && !pruning->changes.empty()) return ExitStatus::Found;
  const bool isComplete = !lacksFloor && pruning->skipped.empty() && pruning->refusals.empty();
  return isComplete ? ExitStatus::Clean : ExitStatus::Incomplete;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("PATH", options->request.paths, "Files or folders (default: the current folder)");
  addTargetOption(app, options->request.targets);
  addFormatOption(app, options->format);
  CLI::Option* fix = app.add_flag("--fix", options->fix, "Make the changes");
  app.add_flag("--diff", options->diff, "Print the changes as a patch")->excludes(fix);
  app.add_option("--retire", options->request.retire,
                 "Delete the macro OLD and write NEW for its uses, as OLD=NEW; may be repeated")
      ->allow_extra_args(false);

  return [options](const Strings&) { return run(*options); };
}

const Subcommand kPrune(60, "prune", "Remove the workarounds for toolchains that you have dropped",
                        "cuvet prune src --target nvcc@12.0..+sm@70 --diff", define);

}  // namespace
}  // namespace cuvet
