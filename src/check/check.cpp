#include "check/check.h"

#include "check/baseline.h"
#include "check/flag_policy.h"
#include "check/second_reading.h"
#include "check/windows_policy.h"
#include "facts/knowledge.h"
#include "facts/limits.h"
#include "project/suppressions.h"
#include "support/files.h"

namespace cuvet {
namespace {

Finding commentFinding(StringRef rule, const Suppression& suppression, std::string message, const Project& project) {
  return {.rule = rule.str(),
          .severity = Severity::Warning,
          .location = suppression.location,
          .message = std::move(message),
          .help = findKnowledge(rule)->help,
          .targets = TargetSet::below(project.targets.size())};
}

/// Whether this run saw every finding that a comment in the file could be there for.
bool sawEverythingIn(const SourceFile& file, const Project& project, const Results& results,
                     const RunOptions& options) {
  if (project.overridesTargets) return false;
  if (!llvm::binary_search(results.files, file.path))
    return project.isWhole && !options.changedFiles && results.unanalyzed.empty();
  return llvm::none_of(results.unanalyzed, [&](const Unanalyzed& entry) { return entry.file == file.path; });
}

void applySuppressions(const std::set<const SourceFile*>& files, const Project& project, const RunOptions& options,
                       Results& results) {
  std::vector<Finding> mistakes;
  std::vector<Suppression> all;
  for (const SourceFile* file : files) {
    for (const Suppression& suppression : suppressionsIn(*file)) {
      Error error = suppression.selector.empty() ? failure("name the rule, as in `cuvet: ignore[removed-api]`")
                                                 : checkRuleSelector(suppression.selector);
      if (error) {
        mistakes.push_back(commentFinding("bad-suppression", suppression, toString(std::move(error)), project));
      } else if (sawEverythingIn(*file, project, results, options) &&
                 llvm::none_of(results.findings, [&](const Finding& finding) { return suppression.covers(finding); })) {
        mistakes.push_back(commentFinding("unused-suppression", suppression,
                                          fmt("nothing here needs `{0}` suppressed", suppression.selector), project));
      }
      all.push_back(suppression);
    }
  }
  llvm::erase_if(results.findings, [&](const Finding& finding) {
    return llvm::any_of(all, [&](const Suppression& one) { return one.covers(finding); });
  });
  llvm::append_range(results.findings, mistakes);
}

std::string adviseSecondToolkit(Version first) {
  return fmt(
      "the headers of CUDA {0} refuse some of the code; after `cuvet toolchain install cuda@{1}`, check can tell "
      "whether that release is to blame",
      first.str(), first.major == 12 ? "13.0" : "12.9");
}

void listTargetsBeyondTheFacts(const Project& project, Results& results) {
  TargetSet beyond;
  std::vector<Version> releases;
  for (const auto [index, target] : llvm::enumerate(project.targets)) {
    if (target.cuda && !cudaFacts().knows(*target.cuda)) {
      beyond.insert(index);
      releases.push_back(*target.cuda);
    }
  }
  const std::string& root = project.settings.root;
  if (!beyond.empty()) {
    results.unanalyzed.push_back({root,
                                  fmt("there are no generated facts for CUDA {0}, so only some faults can be seen",
                                      describeVersions(releases, {})),
                                  beyond});
  }
}

}  // namespace

Expected<Results> checkProject(Project& project, const RunOptions& options) {
  auto toolkits = chooseToolkits(project.settings, options.offline);
  if (!toolkits) return toolkits.takeError();
  auto units =
      analyseUnits(project, llvm::to_vector(llvm::make_pointer_range(project.units)), toolkits->first, options);
  if (!units) return units.takeError();
  if (Error error = readAgain(project, *toolkits, options, *units)) return error;

  Results results{project.targets, {}, project.unreadable, {}, project.assumptions, project.settings.root};
  FlagPolicy policy(project);
  WindowsPolicy windows(project);
  std::set<const SourceFile*> files;
  for (UnitResult& unit : *units) {
    results.files.push_back(unit.unit->command.file);
    files.insert(unit.files.begin(), unit.files.end());
    llvm::append_range(results.unanalyzed, unit.analysis.unanalyzed);
    if (!unit.analysis.refusals.empty() && !toolkits->second)
      appendUnique(results.remarks, adviseSecondToolkit(toolkits->first.version));
    for (Finding& raw : unit.analysis.findings) {
      if (windows.isInGeneratedFile(raw, unit.unit->command)) continue;
      for (Finding& finding : policy.apply(std::move(raw), *unit.unit)) {
        windows.allowForStandIn(finding);
        finding.units = {{unit.unit->command.file, finding.targets}};
        results.findings.push_back(std::move(finding));
      }
    }
  }
  llvm::sort(results.files);
  results.files.erase(llvm::unique(results.files), results.files.end());
  if (results.files.empty() && results.unanalyzed.empty() && !options.changedFiles)
    return failure("none of the {0} has CUDA code or includes a CUDA header",
                   plural(project.units.size(), "source file"));
  for (const SourceFile* file : files) results.filesRead.insert(file->path);
  applySuppressions(files, project, options, results);
  llvm::erase_if(results.findings, [&](const Finding& finding) {
    return !project.settings.reports(finding.rule) || (project.settings.excludes(finding.location.file) &&
                                                       !llvm::binary_search(results.files, finding.location.file));
  });
  // Targets with flags of their own are analysed apart, so a rule cannot always tell that its warning is beside an
  // error.
  std::set<Location> failing;
  for (const Finding& finding : results.findings) {
    if (finding.severity == Severity::Error && finding.rule != "deprecated-api") failing.insert(finding.location);
  }
  llvm::erase_if(results.findings, [&](const Finding& finding) {
    return finding.rule == "deprecated-api" && finding.severity == Severity::Warning &&
           failing.contains(finding.location);
  });
  mergeFindings(results.findings);
  joinFlagFindings(results.findings);
  listTargetsBeyondTheFacts(project, results);
  mergeUnanalyzed(results.unanalyzed);
  if (options.changedFiles) results.remarks.emplace_back("only the sources that the change can affect were checked");
  if (Error error =
          options.baseline.empty() ? Error::success() : applyBaseline(options.baseline, results, project.files))
    return error;
  return results;
}

}  // namespace cuvet
