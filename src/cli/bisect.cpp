#include "cli/compile_options.h"
#include "jobs/check/check.h"
#include "report/bisection_report.h"
#include "support/files.h"

namespace cuvet {
namespace {

struct Options {
  Selection selection;
  CompileOptions compile;
  std::string format;
};

/// Where `check` expects the error that reaches the newest releases.
Expected<std::vector<bool>> predict(Project& project, const CompileOptions& options) {
  auto results = checkProject(project, {options.limits, options.useCache, options.offline, /*quick=*/true});
  if (!results) return results.takeError();
  std::vector<bool> best(project.targets.size());
  for (const Finding& finding : results->findings) {
    std::vector<bool> failing(best.size());
    for (const size_t target : finding.targets) failing[target] = true;
    if (finding.severity == Severity::Error &&
        std::ranges::lexicographical_compare(llvm::reverse(best), llvm::reverse(failing)))
      best = failing;
  }
  return best;
}

Expected<ExitStatus> run(const Options& options) {
  const Selection& selection = options.selection;
  auto settings = settingsFor(selection.paths);
  auto pattern = settings ? TargetPattern::parse(selection.targets.front(), settings->libraries) : settings.takeError();
  if (!pattern) return pattern.takeError();
  if (pattern->rangeCount() != 1)
    return failure("bisect needs a target with exactly one range, as in nvcc@12.0..13.2+gcc@12");
  if (isFolder(selection.paths.front()))
    return failure("bisect takes one file, and {0} is a folder", selection.paths.front());
  auto project = loadProject(selection);
  if (!project) return project.takeError();
  auto predicted = predict(*project, options.compile);
  auto pool = predicted ? CompilerPool::create(*project, options.compile) : predicted.takeError();
  if (!pool) return pool.takeError();
  if (project->units.empty()) return failure("{0}", project->unreadable.front().reason);
  const Bisection bisection = bisect(*predicted, [&](const std::vector<size_t>& targets) {
    std::vector<CellRequest> requests;
    for (const size_t target : targets) {
      requests.push_back(
          {&*llvm::find_if(project->units, [&](const Unit& unit) { return unit.targets.contains(target); }), target});
    }
    return (*pool)->compile(requests);
  });
  if (options.format == "json") {
    printJson(toJsonDocument(bisection, project->targets));
  } else {
    writeBisectionText(llvm::outs(), bisection, project->targets);
  }
  if (bisection.error) return ExitStatus::Found;
  return llvm::is_contained(bisection.states, Bisection::State::Unavailable) ? ExitStatus::Incomplete
                                                                             : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  addSelectionOptions(app, options->selection);
  app.get_option("PATH")->required()->expected(1)->description("The file to compile");
  app.get_option("--target")
      ->required()
      ->expected(1)
      ->description("A target with one range, of CUDA, GCC, Clang or library versions");
  addFormatOption(app, options->format);
  addWorkOptions(app, options->compile.limits, options->compile.useCache);
  addCompileOptions(app, options->compile, options->selection);
  return runWithFlags(options, options->selection, run);
}

const Subcommand kBisect(30, "bisect", "Find the release at which a file stops or starts building",
                         "cuvet bisect src/info.cu --target nvcc@12.0..13.2+gcc@12", define);

}  // namespace
}  // namespace cuvet
