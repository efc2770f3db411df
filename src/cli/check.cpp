#include "cli/compile_options.h"
#include "jobs/check/baseline.h"
#include "jobs/check/confirm.h"
#include "jobs/check/fixing.h"
#include "project/changes.h"
#include "report/formats.h"
#include "support/files.h"
#include "support/json.h"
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
  bool verbose = false;
  bool writeBaseline = false;
  bool noBaseline = false;
  std::string baseline;
  std::string changedSince;
  Strings touched;
};

Error limitToChanges(const Project& project, Options& options) {
  if (options.changedSince.empty() && options.touched.empty()) return Error::success();
  auto named = options.touched.empty() ? Strings() : resolvePaths(options.touched);
  if (!named) return named.takeError();
  std::optional<std::set<std::string>> files = std::set<std::string>();
  if (!options.changedSince.empty()) {
    if (Error error = filesChangedSince(project.settings.root, options.changedSince).moveInto(files)) return error;
  }
  if (!files || llvm::any_of(*named, affectsEverySource)) return Error::success();
  files->insert(named->begin(), named->end());
  options.run.changedFiles = std::move(files);
  return Error::success();
}

Expected<ExitStatus> acceptFindings(const std::string& path, Project& project, const Options& options) {
  auto results = checkProject(project, options.run);
  if (!results) return results.takeError();
  if (Error error = writeBaseline(path, *results, project.files)) return error;
  if (options.format == "json") {
    printJson(llvm::json::Object{{"file", jsonText(displayPath(path))},
                                 {"accepted", results->findings.size()},
                                 {"unanalyzed", results->unanalyzed.size()}});
  } else {
    const size_t gaps = results->unanalyzed.size();
    llvm::outs() << fmt("Accepted {0}{1} in {2}.\n", plural(results->findings.size(), "finding"),
                        gaps == 0 ? "" : fmt(" and {0} in the analysis", plural(gaps, "gap")),
                        printable(displayPath(path)));
  }
  return ExitStatus::Clean;
}

Error confirm(Project& project, const CompileOptions& options, Results& results) {
  auto pool = CompilerPool::create(project, options);
  if (!pool) return pool.takeError();
  confirmFindings(project, **pool, results);
  return Error::success();
}

Error printPatch(Fixing& fixing, const Results& before) {
  auto patch = fixing.transaction.patch(fixing.remarks);
  if (!patch) return patch.takeError();
  llvm::outs() << *patch;
  for (const std::string& remark : fixing.remarks) notify(remark);
  notify(fmt("this fixes {0} of {1}", fixing.fixed, plural(std::max(before.findings.size(), fixing.fixed), "finding")));
  return Error::success();
}

Expected<Results> writeFixes(Fixing fixing, Project& project, const Selection& selection) {
  if (Error error = fixing.transaction.commit()) return error;
  project.files = fixing.transaction.files();
  if (llvm::any_of(fixing.transaction.editedFiles(), isBuildFile)) {
    if (Error error = loadProject(selection, project.files).moveInto(project)) return error;
  }
  llvm::append_range(fixing.results.remarks, fixing.remarks);
  fixing.results.remarks.push_back(fmt("fixed {0} in {1}", plural(fixing.fixed, "finding"),
                                       plural(fixing.transaction.editedFiles().size(), "file")));
  return std::move(fixing.results);
}

void print(Results& results, Project& project, const Options& options) {
  results.showsLedger = options.verbose;
  if (!options.verbose) keepFirstErrors(results.unanalyzed);
  if (options.statistics) return writeStatistics(llvm::outs(), results, options.format == "json");
  Format::all().at(options.format)(llvm::outs(), results, project.files);
}

/// A first run has many headers to download and parse, and the user need not wait for them to start reading.
void printEarlyErrors(const Results& early, Project& project) {
  constexpr size_t kLimit = 20;
  Results shown{.targets = early.targets};
  llvm::copy_if(early.findings, std::back_inserter(shown.findings),
                [](const Finding& finding) { return finding.severity == Severity::Error; });
  notify(fmt("{0} so far, in the first environment; the full report follows", plural(shown.findings.size(), "error")));
  if (shown.findings.size() > kLimit) shown.findings.resize(kLimit);
  Format::all().at("concise")(llvm::errs(), shown, project.files);
}

Expected<ExitStatus> checkAndFix(Project& project, Options& options) {
  const bool printsPatch = options.diff && options.format == "text";
  FixOptions fix{options.unsafeFixes};
  if (options.confirm) fix.compile = options.compile;
  if (options.fix || printsPatch) options.run.detail = detailFor(fix);
  auto engine = Engine::create(project, options.run);
  const auto preview = [&](const Results& early) { printEarlyErrors(early, project); };
  auto results = engine ? checkProject(**engine, project, preview) : engine.takeError();
  if (!results) return results.takeError();

  if (options.fix || printsPatch) {
    auto fixing = fixProject(**engine, project, options.selection, *results, fix);
    if (!fixing) return fixing.takeError();
    Error error = printsPatch ? printPatch(*fixing, *results)
                              : writeFixes(std::move(*fixing), project, options.selection).moveInto(*results);
    if (error) return error;
  }
  if (options.confirm) {
    if (Error error = confirm(project, options.compile, *results)) return error;
  }
  if (!printsPatch) print(*results, project, options);
  return exitStatusFor(*results);
}

Expected<ExitStatus> run(Options& options) {
  if (options.statistics && !isOneOf(options.format, {"text", "json"}))
    return failure("--statistics prints text or json");
  options.run.offline = options.compile.offline;

  options.selection.isDistrusted = true;
  auto project = loadProject(options.selection);
  if (!project) return project.takeError();
  const std::string baseline =
      options.baseline.empty() ? joinPath(project->settings.root, kBaselineName) : absolutePath(options.baseline);
  if (options.writeBaseline) return acceptFindings(baseline, *project, options);
  if (!options.noBaseline && (!options.baseline.empty() || isFile(baseline))) options.run.baseline = baseline;
  if (Error error = limitToChanges(*project, options)) return error;
  options.compile.limits.jobs = options.run.limits.jobs;
  options.compile.useCache = options.run.useCache;
  return checkAndFix(*project, options);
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
  app.add_flag("--quick", options->run.quick,
               "Read one environment without library bodies, and judge the rest by the facts");
  app.add_flag("--statistics", options->statistics, "Print only how many findings each rule has");
  app.add_flag("-v,--verbose", options->verbose, "Show what was parsed for which targets, and what was explained away");
  CLI::Option* changed = app.add_option("--changed-since", options->changedSince,
                                        "Check only what has changed since this Git revision can affect");
  CLI::Option* touched =
      app.add_option("--touched", options->touched, "Check only what these files can affect, as if they had changed");
  app.add_option("--baseline", options->baseline,
                 "The file of accepted findings (default: cuvet-baseline.json, if there is one)");
  app.add_flag("--write-baseline", options->writeBaseline, "Accept today's findings, and what could not be analysed")
      ->excludes(fix)
      ->excludes(changed)
      ->excludes(touched);
  app.add_flag("--no-baseline", options->noBaseline, "Show the accepted findings too");
  addCompileOptions(app, options->compile, options->selection);
  return runWithFlags(options, options->selection, run);
}

const Subcommand kCheck(10, "check", "Predict where the code will not build, and fix it",
                        "cuvet check src --target nvcc@12.0..+msvc -- -std=c++17 -arch=sm_80 -Iinclude", define);

}  // namespace
}  // namespace cuvet
