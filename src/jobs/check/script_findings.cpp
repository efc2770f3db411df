#include "jobs/check/script_findings.h"

#include "build/script_settings.h"
#include "facts/knowledge.h"
#include "facts/refusals.h"
#include "support/files.h"

namespace cuvet {
namespace {

class ScriptJudge {
 public:
  ScriptJudge(const Project& project, FlagPolicy& policy, Results& results)
      : project_(project), policy_(policy), results_(results) {
    for (const Unit& unit : project.units) {
      const bool isInferred = unit.command.origin == CompileCommand::Origin::Inferred && !unit.hasTargetFlags;
      if (isInferred && unit.command.language == Language::Cuda) targets_ |= unit.targets;
    }
  }

  bool hasTargets() const { return !targets_.empty(); }

  void judge(const ScriptSettings& settings) {
    for (const auto& setting : settings.fixedArchitectures) judgeArchitecture(setting, Severity::Error);
    for (const auto& setting : settings.architectures) judgeArchitecture(setting, Severity::Warning);
    for (const auto& setting : settings.standards) {
      report(FlagFault::standard(setting.value), setting.place, Severity::Warning, [&](const Target& target) {
        return target.isNvcc() ? refusalOfStandard(setting.value, target.version) : std::nullopt;
      });
    }
    for (const auto& setting : settings.libraries) {
      report(FlagFault::refused(setting.value), setting.place, Severity::Warning,
             [&](const Target& target) { return refusalOfLibrary(setting.value, *target.cuda); });
    }
  }

 private:
  void judgeArchitecture(const ScriptSettings::Setting<Arch>& setting, Severity severity) {
    report(FlagFault::architecture(setting.value), setting.place, severity, [&](const Target& target) {
      return target.archs.empty() ? refusalOfArchitecture(setting.value, *target.cuda) : std::nullopt;
    });
  }

  /// Each fault stands once, at the first place that has it.
  void report(const FlagFault& flag, const Location& place, Severity severity,
              llvm::function_ref<std::optional<Refusal>(const Target&)> refusalBy) {
    if (!judged_.insert(flag).second) return;
    std::map<Refusal, TargetSet> refused;
    for (const size_t index : targets_) {
      const Target& target = project_.targets[index];
      if (!target.cuda || target.compiler == Compiler::Dpcpp) continue;
      if (const auto refusal = refusalBy(target)) refused[*refusal].insert(index);
    }
    for (const auto& [refusal, targets] : refused) {
      const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(refusal.rule));
      Finding finding{.rule = entry.name,
                      .severity = severity,
                      .evidence = entry.evidence,
                      .location = place,
                      .message = refusal.message,
                      .help = refusal.help.empty() ? entry.help : refusal.help,
                      .targets = targets};
      if (severity == Severity::Warning && policy_.buildFilesHandle(flag)) {
        results_.setAside(Explainer::FlagsMayDiffer, finding, targets);
      } else {
        results_.findings.push_back(std::move(finding));
      }
    }
  }

  const Project& project_;
  FlagPolicy& policy_;
  Results& results_;
  TargetSet targets_;
  std::set<FlagFault> judged_;
};

}  // namespace

void checkBuildScripts(Project& project, FlagPolicy& policy, Results& results) {
  ScriptJudge judge(project, policy, results);
  if (!project.isWhole || !judge.hasTargets()) return;
  const std::string& root = project.settings.root;
  Strings paths = listProjectFiles(root, project.settings);
  llvm::erase_if(paths, [](StringRef path) { return !isBuildFile(path); });
  // The top script is the likeliest to be the one that counts.
  std::ranges::stable_sort(paths, {}, [](StringRef path) { return path.count('/'); });
  const ScriptSettings settings = readScripts(paths, root, project.files);
  judge.judge(settings);
  llvm::append_range(results.remarks, settings.problems);
  results.filesRead.insert(paths.begin(), paths.end());
}

}  // namespace cuvet
