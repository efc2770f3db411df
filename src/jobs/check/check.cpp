#include "jobs/check/check.h"

#include <llvm/Support/Path.h>

#include "jobs/check/baseline.h"
#include "jobs/check/flag_policy.h"
#include "jobs/check/link_findings.h"
#include "jobs/check/script_findings.h"
#include "jobs/check/suppressing.h"
#include "jobs/check/targets_without_facts.h"
#include "jobs/check/windows_policy.h"
#include "toolchains/header_sets.h"

namespace cuvet {
namespace {

/// Says which headers were read, and for which targets that was enough.
void enterEnvironments(const Engine& engine, ArrayRef<UnitResult> units, Results& results) {
  results.judgedByHeaders = TargetSet::below(results.targets.size());
  std::set<std::tuple<Version, StandardLibrary, const Environment*>> used;
  for (const UnitResult& result : units) {
    if (!result.skipped) results.judgedByHeaders -= result.unit->targets - result.judgedByHeaders;
    for (const Environment* one : result.environments) used.emplace(one->release, one->standardLibrary, one);
  }
  for (const auto& [release, library, environment] : used) results.environments.push_back(environment->record);
  for (const UnitResult& result : units) {
    if (result.skipped || result.environments.empty() || !result.unit->command.isNative()) continue;
    const LibraryPart& part = result.unit->command.libraries.front().part;
    const HeaderSet& set = *pinnedSetsOf(part).front();
    appendUnique(results.environments, EnvironmentRecord{part.str(), {{set.name, set.version}}});
  }
  llvm::append_range(results.remarks, engine.environments().remarks());
  if (engine.options().quick) {
    results.remarks.push_back(
        fmt("--quick read {0} without the bodies of library functions; the basis of these verdicts is the facts",
            engine.firstEnvironment().record.name));
  }
}

/// Enters the units' ledgers in the run's, with their findings as the policies leave them.
void enterUnits(const Project& project, FlagPolicy& flags, std::vector<UnitResult>& units, Results& results) {
  WindowsPolicy windows(project);
  for (UnitResult& result : units) {
    const Unit& unit = *result.unit;
    const std::string& file = unit.command.file;
    if (result.skipped) {
      results.explained.push_back({.explainer = *result.skipped, .file = file, .targets = unit.targets});
      if (unit.command.language == Language::Cuda) results.uncheckedFiles.push_back(file);
      continue;
    }
    results.files.push_back(file);
    llvm::append_range(results.unanalyzed, result.analysis.unanalyzed);
    llvm::append_range(results.explained, result.analysis.explained);
    llvm::append_range(results.parses, result.analysis.parses);
    for (Finding& raw : result.analysis.findings) {
      raw.units = {{file, raw.targets}};
      if (windows.isInGeneratedHeader(raw, unit.command)) {
        results.setAside(Explainer::GeneratedForLinux, raw, raw.targets);
        continue;
      }
      for (Finding& finding : flags.apply(std::move(raw), unit, results)) {
        windows.allowForStandIn(finding, results);
        finding.units = {{file, finding.targets}};
        results.findings.push_back(std::move(finding));
      }
    }
  }
  for (Strings* files : {&results.files, &results.uncheckedFiles}) {
    llvm::sort(*files);
    files->erase(llvm::unique(*files), files->end());
  }
}

/// Targets with flags of their own are analysed apart, so a rule cannot always tell that its warning is beside an
/// error.
void dropWarningsBesideErrors(Results& results) {
  std::set<Location> failing;
  for (const Finding& finding : results.findings) {
    if (finding.severity == Severity::Error && finding.rule != "deprecated-api") failing.insert(finding.location);
  }
  results.setAsideIf(Explainer::BesideAnError, [&](const Finding& finding) {
    return isOneOf(finding.rule, {"deprecated-api", "torch-old-api", "kernel-template-linkage"}) &&
           finding.severity == Severity::Warning && failing.contains(finding.location);
  });
}

/// Says which of the missing headers the project's build would make.
void pointAtTemplates(const Project& project, Results& results) {
  std::set<StringRef> missing;
  for (const Unanalyzed& entry : results.unanalyzed) {
    if (StringRef name = entry.identity; name.consume_front("missing header "))
      missing.insert(llvm::sys::path::filename(name));
  }
  if (missing.empty() || !project.database.empty()) return;
  Strings templates;
  for (const std::string& file : listProjectFiles(project.settings.root, {})) {
    const bool isTemplate = isOneOf(llvm::sys::path::extension(file), {".in", ".cmake", ".cmakein"});
    if (isTemplate && missing.contains(llvm::sys::path::stem(file))) templates.push_back(displayPath(file));
  }
  if (templates.empty()) return;
  results.remarks.push_back(
      fmt("the build makes what is missing from {0}; pass --configure or -p BUILD", joinProse(templates)));
}

/// Joins the units' ledgers, and applies the policies, the suppressions and the baseline.
Expected<Results> resultsOf(std::vector<UnitResult> units, const Engine& engine, Project& project) {
  const RunOptions& options = engine.options();
  Results results{.targets = project.targets,
                  .uncheckedFiles = project.unlistedSources,
                  .remarks = project.assumptions,
                  .root = project.settings.root};
  results.unanalyzed = project.unreadable;
  std::set<const SourceFile*> files;
  for (const UnitResult& unit : units) {
    if (!unit.skipped) files.insert(unit.files.begin(), unit.files.end());
  }
  enterEnvironments(engine, units, results);
  FlagPolicy flags(project);
  enterUnits(project, flags, units, results);
  checkLinks(project, units, flags, results);
  if (!options.changedFiles) checkBuildScripts(project, flags, results);
  if (results.files.empty() && results.unanalyzed.empty() && results.findings.empty() && !options.changedFiles)
    return failure("none of the {0} has CUDA code or includes a CUDA header",
                   plural(project.units.size(), "source file"));

  for (const SourceFile* file : files) results.filesRead.insert(file->path);
  // A source that another includes has been checked with it.
  llvm::erase_if(results.uncheckedFiles, [&](const std::string& file) { return results.filesRead.contains(file); });
  applySuppressions(files, project, options, results);
  results.setAsideIf(Explainer::Settings, [&](const Finding& finding) {
    return !project.settings.reports(finding.rule) || (project.settings.excludes(finding.location.file) &&
                                                       !llvm::binary_search(results.files, finding.location.file));
  });
  dropWarningsBesideErrors(results);
  mergeFindings(results.findings);
  joinFlagFindings(results.findings);
  llvm::append_range(results.unanalyzed, targetsWithoutFacts(project));
  mergeUnanalyzed(results.unanalyzed);
  pointAtTemplates(project, results);
  if (options.changedFiles) results.remarks.emplace_back("only the sources that the change can affect were checked");
  if (options.baseline.empty()) return results;
  if (Error error = applyBaseline(options.baseline, results, project.files)) return error;
  return results;
}

}  // namespace

Expected<Results> checkProject(Engine& engine, Project& project, ResultsPreview preview) {
  const auto showEarly = [&](std::vector<UnitResult> units) {
    if (!preview) return;
    // Whatever stops these also stops the final results, and is told then.
    const auto early = llvm::expectedToOptional(resultsOf(std::move(units), engine, project));
    if (early) preview(*early);
  };
  const auto all = llvm::to_vector(llvm::make_pointer_range(project.units));
  auto units = engine.analyse(project, all, Purpose::Check, showEarly);
  if (!units) return units.takeError();
  return resultsOf(std::move(*units), engine, project);
}

Expected<Results> checkProject(Project& project, const RunOptions& options) {
  auto engine = Engine::create(project, options);
  return engine ? checkProject(**engine, project) : engine.takeError();
}

}  // namespace cuvet
