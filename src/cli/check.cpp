#include "check/baseline.h"
#include "check/confirm.h"
#include "check/fixing.h"
#include "cli/compile_options.h"
#include "project/changes.h"
#include "report/formats.h"
#include "report/json.h"
#include "support/files.h"
#include "support/progress.h"

namespace cuvet {
namespace {

struct Options {
  Selection selection;
  RunOptions run;
  CompileOptions compile;
  std::string format;
  bool confirm = false;
  bool fix = false;
  bool diff = false;
  bool unsafeFixes = false;
  bool statistics = false;
  bool writeBaseline = false;
  bool noBaseline = false;
  std::string baseline;
  std::string changedSince;
};

Expected<ExitStatus> acceptFindings(const std::string& path, Project& project, const Options& options) {
  auto results = checkProject(project, options.run);
  if (!results) return results.takeError();
  if (Error error = writeBaseline(path, *results, project.files)) return error;
  if (options.format == "json") {
    printJson(llvm::json::Object{{"file", jsonText(displayPath(path))}, {"accepted", results->findings.size()}});
  } else {
    llvm::outs() << fmt("Accepted {0} in {1}.\n", plural(results->findings.size(), "finding"),
                        printable(displayPath(path)));
  }
  return results->unanalyzed.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

Expected<ExitStatus> run(Options& options) {
  if (options.statistics && !isOneOf(options.format, {"text", "json"}))
    return failure("--statistics prints text or json");
  options.run.offline = options.compile.offline;
  auto project = loadProject(options.selection);
  if (!project) return project.takeError();
  const std::string baseline =
      options.baseline.empty() ? joinPath(project->settings.root, kBaselineName) : absolutePath(options.baseline);
  if (options.writeBaseline) return acceptFindings(baseline, *project, options);
  if (!options.noBaseline && (!options.baseline.empty() || isFile(baseline))) options.run.baseline = baseline;
  if (!options.changedSince.empty()) {
    if (Error error =
            filesChangedSince(project->settings.root, options.changedSince).moveInto(options.run.changedFiles))
      return error;
  }
  CompileOptions compile = options.compile;
  compile.limits.jobs = options.run.limits.jobs;
  compile.useCache = options.run.useCache;
  auto pool = options.confirm ? CompilerPool::create(*project, compile) : std::unique_ptr<CompilerPool>();
  if (!pool) return pool.takeError();

  auto results = checkProject(*project, options.run);
  if (results && options.fix)
    results = fixProject(*project, std::move(*results), options.run, options.unsafeFixes, pool->get());
  if (!results) return results.takeError();
  if (options.confirm) confirmFindings(*project, **pool, *results);
  if (options.diff && options.format == "text") {
    Transaction transaction(project->files, project->boundary);
    auto count = proposeFixes(transaction, *results, options.unsafeFixes);
    Strings remarks;
    auto patch = count ? transaction.patch(remarks) : count.takeError();
    if (!patch) return patch.takeError();
    llvm::outs() << *patch;
    for (const std::string& remark : remarks) notify(remark);
    notify(fmt("this fixes {0} of {1}", *count, plural(results->findings.size(), "finding")));
  } else if (options.statistics) {
    writeStatistics(llvm::outs(), *results, options.format == "json");
  } else {
    Format::all().at(options.format)(llvm::outs(), *results, project->files);
  }
  return exitStatusFor(*results);
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  addSelectionOptions(app, options->selection);
  addFormatOption(app, options->format, Format::names());
  addWorkOptions(app, options->run.limits, options->run.useCache);
  CLI::Option* fix = app.add_flag("--fix", options->fix, "Apply the fixes that keep behaviour");
  app.add_flag("--diff", options->diff, "Print those fixes as a patch, and change nothing")->excludes(fix);
  app.add_flag("--unsafe-fixes", options->unsafeFixes, "Include fixes that may change behaviour");
  app.add_flag("--confirm", options->confirm, "Compile each error, and each fix, on real toolchains");
  app.add_flag("--statistics", options->statistics, "Print only how many findings each rule has");
  CLI::Option* changed = app.add_option("--changed-since", options->changedSince,
                                        "Check only what has changed since this Git revision can affect");
  app.add_option("--baseline", options->baseline,
                 "The file of accepted findings (default: cuvet-baseline.json, if there is one)");
  app.add_flag("--write-baseline", options->writeBaseline, "Accept today's findings")->excludes(fix)->excludes(changed);
  app.add_flag("--no-baseline", options->noBaseline, "Show the accepted findings too");
  addCompileOptions(app, options->compile);
  return runWithFlags(options, options->selection, run);
}

const Subcommand kCheck(10, "check", "Predict where the code will not build, and fix it",
                        "cuvet check src --target nvcc@12.0..+msvc -- -std=c++17 -arch=sm_80 -Iinclude", define);

}  // namespace
}  // namespace cuvet
