#include "jobs/check/one_file.h"

#include "jobs/check/baseline.h"
#include "jobs/check/check.h"
#include "jobs/check/fixing.h"
#include "jobs/check/readers.h"
#include "project/traced_unit.h"
#include "source/language.h"
#include "support/files.h"

namespace cuvet {
namespace {

Expected<Selection> selectionFor(const std::string& path, const SourceFiles& files, const RunOptions& options) {
  Selection selection{.paths = {path}, .isDistrusted = true};
  if (!isHeaderFile(path)) return selection;
  auto project = loadProject(selection, files);
  auto engine = project ? Engine::create(*project, options) : project.takeError();
  if (!engine) return engine.takeError();
  Readers readers(*project, selection, (*engine)->firstEnvironment().headers);
  auto units = readers.of({path});
  if (!units) return units.takeError();
  llvm::erase_if(*units, [](const Unit* unit) { return isHeaderFile(unit->command.file); });
  std::ranges::stable_partition(*units, [](const Unit* unit) { return unit->command.language == Language::Cuda; });
  if (!units->empty()) selection.paths = {units->front()->command.file};
  return selection;
}

std::vector<FileReport::Arm> armsOf(const std::string& path, Project& project, const MachineHeaders& machine) {
  std::map<unsigned, FileReport::Arm> arms;
  for (const Unit& unit : project.units) {
    // The check has said why, if it cannot be traced.
    const auto traced = llvm::expectedToOptional(traceUnit(project, unit, machine));
    if (!traced) continue;
    const Passes& passes = (*traced)->passes;
    for (const FileTrace& file : (*traced)->trace->projectFiles()) {
      if (file.source->path != path) continue;
      for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
        if (!directive.opensArm()) continue;
        FileReport::Arm& arm = arms[directive.begin];
        arm.line = file.source->locate(directive).line;
        arm.onHost |= passes.targetsOf(file.live[index + 1] - passes.device);
        arm.onDevice |= passes.targetsOf(file.live[index + 1] & passes.device);
      }
    }
  }
  const auto found = llvm::make_second_range(arms);
  return {found.begin(), found.end()};
}

/// One run of `check` on the file.
struct Run {
  RunOptions options;
  Selection selection;
  Project project;
  std::unique_ptr<Engine> engine;
  Results results;

  Error check(const std::string& path, SourceFiles& files) {
    if (Error error = selectionFor(path, files, options).moveInto(selection)) return error;
    if (Error error = loadProject(selection, files).moveInto(project)) return error;

    if (std::string baseline = joinPath(project.settings.root, kBaselineName); isFile(baseline))
      options.baseline = std::move(baseline);
    if (Error error = Engine::create(project, options).moveInto(engine)) return error;
    if (Error error = checkProject(*engine, project).moveInto(results)) return error;
    files = project.files;
    return Error::success();
  }
};

}  // namespace

Expected<FileReport> checkOneFile(const std::string& path, SourceFiles& files, bool quick) {
  Run run{{.quick = quick, .isHurried = quick}};
  if (Error error = run.check(path, files)) return error;
  return FileReport{std::move(run.results), armsOf(path, run.project, run.engine->firstEnvironment().headers)};
}

Expected<std::vector<Edit>> proveOneFix(const std::string& path, SourceFiles& files, const Finding& wanted) {
  const FixOptions options{.unsafe = wanted.fix && !wanted.fix->isSafe(), .followsUp = false};
  Run run{{.detail = detailFor(options)}};
  if (Error error = run.check(path, files)) return error;
  std::vector<Edit> edits;
  for (Finding& finding : run.results.findings) {
    const bool isWanted = edits.empty() && finding.rule == wanted.rule && finding.location == wanted.location;
    if (isWanted && finding.fix) {
      edits = finding.fix->edits;
    } else {
      finding.fix.reset();
    }
  }
  auto fixing = fixProject(*run.engine, run.project, run.selection, std::move(run.results), options);
  if (!fixing) return fixing.takeError();
  if (fixing->fixed > 0) return edits;
  return failure("{0}", fixing->remarks.empty() ? "the full check has no such fix" : fixing->remarks.front());
}

}  // namespace cuvet
