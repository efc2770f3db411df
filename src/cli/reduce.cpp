#include <llvm/Support/FileSystem.h>

#include "cli/subcommand.h"
#include "facts/targets.h"
#include "jobs/reduce/criterion.h"
#include "jobs/reduce/reduction.h"
#include "support/files.h"

namespace cuvet {
namespace {

struct Options {
  Selection selection;
  ReduceRequest request;
  std::string good;
  std::string criterion;
};

Expected<size_t> positionOf(const std::string& pattern, const Project& project) {
  auto targets = expandTargets({pattern}, project.settings.libraries);
  if (!targets) return targets.takeError();
  const auto found = llvm::find_if(
      project.targets, [&](const Target& one) { return targets->size() == 1 && one.name == targets->front().name; });
  if (found == project.targets.end()) return failure("{0} must be one target, with no range", pattern);
  return found - project.targets.begin();
}

Expected<ExitStatus> run(Options& options) {
  if (!options.criterion.empty()) {
    auto holds = tryCandidate(options.criterion);
    if (!holds) return holds.takeError();
    return *holds ? ExitStatus::Clean : ExitStatus::Found;
  }
  Selection& selection = options.selection;
  ReduceRequest& request = options.request;
  if (selection.paths.size() != 1 || isFolder(selection.paths.front()) || selection.targets.size() != 1 ||
      request.output.empty())
    return failure("reduce takes one file, one --target and -o");
  request.output = absolutePath(request.output);
  if (llvm::sys::fs::exists(request.output)) return failure("{0} exists already", displayPath(request.output));
  if (!isFolder(parentPath(request.output)))
    return failure("there is no folder {0}", displayPath(parentPath(request.output)));
  if (!options.good.empty()) selection.targets.push_back(options.good);
  selection.offline = request.compile.offline;
  auto project = loadProject(selection);
  if (!project) return project.takeError();
  if (Error error = positionOf(selection.targets.front(), *project).moveInto(request.bad)) return error;
  if (!options.good.empty()) {
    if (Error error = positionOf(options.good, *project).moveInto(request.good)) return error;
  }
  auto lines = reduce(*project, request);
  if (!lines) return lines.takeError();
  llvm::outs() << fmt("Wrote {0}, with {1} of code.\n", printable(displayPath(request.output)), plural(*lines, "line"));
  return ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  addSelectionOptions(app, options->selection);
  app.get_option("PATH")->description("The file that fails");
  app.get_option("--target")->description("The target on which it fails");
  app.add_option("--good", options->good, "A target on which it must go on building");
  app.add_option("-o,--output", options->request.output, "The new file to write");
  app.add_option("--time-limit", options->request.seconds,
                 "Seconds after which the best so far is kept (default: 1800)");
  app.add_flag("--offline", options->request.compile.offline, "Use only the toolchains that are installed");
  app.add_option("-j,--jobs", options->request.compile.limits.jobs,
                 "Compilers to run at once (default: one for each core)");
  app.add_option(kTryOption, options->criterion)->group("");
  return runWithFlags(options, options->selection, run);
}

const Subcommand kReduce(35, "reduce", "Make the smallest file that shows a failure",
                         "cuvet reduce src/info.cu --target nvcc@13.2+gcc --good nvcc@12.9+gcc -o small.cu", define);

}  // namespace
}  // namespace cuvet
