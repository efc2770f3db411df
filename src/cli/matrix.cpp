#include "cli/compile_options.h"
#include "compile/linking.h"
#include "compile/slurm.h"
#include "jobs/check/check.h"
#include "jobs/matrix/covering.h"
#include "jobs/matrix/findings.h"
#include "report/formats.h"
#include "report/matrix_report.h"

namespace cuvet {
namespace {

struct Options {
  Selection selection;
  CompileOptions compile;
  SlurmOptions slurm;
  std::string format;
  std::string shard = "1/1";
  std::string executor = "local";
  std::string emit;
  Strings merge;
  bool links = false;
};

/// What makes a Slurm task select and compile the same cells.
Strings taskArguments(const Options& options) {
  Strings arguments = {"--offline", fmt("--timeout={0}", options.compile.limits.seconds),
                       fmt("--jobs={0}", options.compile.limits.jobs),
                       options.compile.depth == Depth::Syntax ? "--depth=syntax" : "--depth=full"};
  if (!options.compile.useCache) arguments.emplace_back("--no-cache");
  if (options.links) arguments.emplace_back("--link");
  if (options.selection.configures) arguments.emplace_back("--configure");
  for (const std::string& argument : options.selection.configureArguments)
    arguments.push_back("--configure-arg=" + argument);
  if (!options.selection.build.empty()) arguments.push_back("--build=" + options.selection.build);
  for (const std::string& target : options.selection.targets) arguments.push_back("--target=" + target);
  llvm::append_range(arguments, options.selection.paths);
  arguments.emplace_back("--");
  llvm::append_range(arguments, options.selection.flags);
  return arguments;
}

Expected<MatrixResults> compile(const Options& options) {
  auto shard = Shard::parse(options.shard);
  if (!shard) return shard.takeError();
  auto project = loadProject(options.selection);
  if (!project) return project.takeError();
  if (options.links && options.compile.depth == Depth::Syntax)
    return failure("--link needs objects, so it cannot go with --depth syntax");
  if (Error error = options.links ? assumeBinaryOfNamedFiles(*project) : Error::success()) return error;
  auto pool = CompilerPool::create(*project, options.compile);
  if (!pool) return pool.takeError();
  const std::vector<CellRequest> cells = (*pool)->allCells();
  if (cells.empty() && project->unreadable.empty() && project->scriptFailures.empty())
    return failure("none of the files has CUDA code or includes a CUDA header");
  if (options.executor == "local") return runShard(**pool, *project, *shard, options.links);
  // Compute nodes often have no network.
  (*pool)->prepare(cells);
  return runOnSlurm(taskArguments(options), options.slurm);
}

Expected<ExitStatus> emitMatrix(const Options& options) {
  auto project = loadProject(options.selection);
  if (!project) return project.takeError();
  auto predicted = checkProject(
      *project, {options.compile.limits, options.compile.useCache, options.compile.offline, /*quick=*/true});
  auto chosen = predicted ? coveringTargets(*project, *predicted) : predicted.takeError();
  if (!chosen) return chosen.takeError();
  llvm::outs() << githubMatrix(*chosen, project->targets) << "\n";
  return ExitStatus::Clean;
}

Expected<ExitStatus> run(const Options& options) {
  if (!options.emit.empty()) return emitMatrix(options);
  auto results = options.merge.empty() ? compile(options) : mergeShards(options.merge);
  if (!results) return results.takeError();
  if (options.format == "json") {
    printJson(toJsonDocument(*results));
  } else if (options.format == "text") {
    writeMatrixText(llvm::outs(), *results);
  } else {
    auto settings = findSettings(options.selection.paths.empty() ? "." : options.selection.paths.front());
    if (!settings) return settings.takeError();
    SourceFiles files;
    Format::all().at(options.format)(llvm::outs(), asFindings(*results, settings->root), files);
  }
  if (results->count(Cell::Result::Fail) > 0) return ExitStatus::Found;
  return results->count(Cell::Result::Unavailable) > 0 || !results->missingShards.empty() ? ExitStatus::Incomplete
                                                                                          : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  addSelectionOptions(app, options->selection);
  addFormatOption(app, options->format, Format::names());
  addWorkOptions(app, options->compile.limits, options->compile.useCache);
  addCompileOptions(app, options->compile, options->selection);
  app.add_flag("--link", options->links, "Also device-link and link each program and library, in a scratch folder");
  CLI::Option* shard = app.add_option("--shard", options->shard, "Compile only part I of N, as I/N");
  app.add_option("--merge", options->merge, "Report the saved JSON of shards, and compile nothing")->excludes(shard);
  app.add_option("--executor", options->executor, "Where to compile")
      ->check(CLI::IsMember({"local", "slurm"}))
      ->excludes(shard);
  app.add_option("--shared", options->slurm.sharedFolder, "For Slurm: a folder that the nodes share");
  app.add_option("--tasks", options->slurm.shards, "For Slurm: the size of the job array")
      ->check(CLI::Range(1U, 1000U))
      ->capture_default_str();
  app.add_option("--sbatch", options->slurm.sbatch, "For Slurm: an argument for sbatch, as in --sbatch=--time=30")
      ->allow_extra_args(false);
  app.add_option("--emit", options->emit, "Print a CI matrix of few targets that cover the project")
      ->check(CLI::IsMember({"github"}));
  return runWithFlags(options, options->selection, run);
}

const Subcommand kMatrix(20, "matrix", "Compile on each target's real toolchain",
                         "cuvet matrix -p build --target nvcc@12.8..13.0+gcc@12", define);

}  // namespace
}  // namespace cuvet
