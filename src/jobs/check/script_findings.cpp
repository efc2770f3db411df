#include "jobs/check/script_findings.h"

#include "build/binaries.h"
#include "build/torch_builder.h"
#include "facts/knowledge.h"
#include "facts/refusals.h"
#include "jobs/check/script_fixes.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Origin = CompileCommand::Origin;
using RefusalBy = llvm::function_ref<std::optional<Refusal>(const Target&)>;

/// A fixed one, if there is any, and otherwise the first.
template <class Value>
const ScriptSettings::Setting<Value>* settingOf(const std::vector<ScriptSettings::Setting<Value>>& settings,
                                                const Value& value) {
  const ScriptSettings::Setting<Value>* found = nullptr;
  for (const auto& setting : settings) {
    if (setting.value == value && (found == nullptr || (setting.isFixed && !found->isFixed))) found = &setting;
  }
  return found;
}

class ScriptJudge {
 public:
  ScriptJudge(Project& project, FlagPolicy& policy, Results& results)
      : project_(project), policy_(policy), results_(results) {}

  void run() {
    TargetSet guessed;
    for (const Unit& unit : project_.units) {
      const bool isInferred = unit.command.origin == Origin::Inferred && !unit.hasTargetFlags;
      if (isInferred && unit.command.language == Language::Cuda && project_.isWhole) guessed |= unit.targets;
    }
    if (guessed.empty() && project_.script.empty() && project_.binaries.empty()) return;
    settings_ = readScripts(policy_.buildFiles(), project_.settings.root, project_.files);
    if (!project_.script.empty()) llvm::for_each(results_.findings, [&](Finding& finding) { placeInScript(finding); });
    for (const Binary& binary : project_.binaries) judgeLibrariesOf(binary);
    if (!guessed.empty()) judgeText(guessed);
  }

 private:
  void judgeText(const TargetSet& targets) {
    results_.filesRead.insert(policy_.buildFiles().begin(), policy_.buildFiles().end());
    for (const auto& [path, problem] : settings_.problems) {
      results_.remarks.push_back(fmt("{0} was not checked: {1}", displayPath(path), problem));
      if (path == joinPath(project_.settings.root, "CMakeLists.txt"))
        results_.unanalyzed.push_back({path, problem, targets});
    }
    for (const auto& any : settings_.architectures)
      judgeArchitecture(*settingOf(settings_.architectures, any.value), targets);
    for (const auto& setting : settings_.standards) {
      report(FlagFault::standard(setting.value), setting.place, targets, {}, [&](const Target& target) {
        return target.isNvcc() ? refusalOfStandard(setting.value, target.version) : std::nullopt;
      });
    }
    for (const auto& setting : settings_.options) {
      report(FlagFault::refused(setting.value), setting.place, targets, {}, [&](const Target& target) {
        return target.isNvcc() ? refusalOfOption(setting.value, target.version) : std::nullopt;
      });
    }
    for (const auto& any : settings_.libraries) {
      const auto& setting = *settingOf(settings_.libraries, any.value);
      judgeLibrary(setting.value, setting.place, targets, setting.isFixed ? targets : TargetSet());
    }
  }

  void judgeArchitecture(const ScriptSettings::Setting<Arch>& setting, const TargetSet& targets) {
    const size_t before = results_.findings.size();
    report(FlagFault::architecture(setting.value), setting.place, targets, setting.isFixed ? targets : TargetSet(),
           [&](const Target& target) {
             return target.archs.empty() ? refusalOfArchitecture(setting.value, *target.cuda) : std::nullopt;
           });
    if (!setting.isFixed || !settings_.architectureList || project_.scratch) return;
    const SourceFile& script = llvm::cantFail(project_.files.get(setting.place.file));
    for (Finding& finding : llvm::drop_begin(results_.findings, before))
      finding.fix = leaveOutArchitecture(script, *settings_.architectureList, setting.value,
                                         project_.targets[finding.targets.first()].cuda.value_or(Version()));
  }

  void judgeLibrary(const std::string& name, const Location& place, const TargetSet& targets, const TargetSet& firm) {
    report(FlagFault::refused(name), place, targets, firm,
           [&](const Target& target) { return refusalOfLibrary(name, *target.cuda); });
  }

  void judgeLibrariesOf(const Binary& binary) {
    TargetSet targets;
    TargetSet firm;
    for (const Unit& unit : project_.units) {
      if (!llvm::is_contained(binary.sources, unit.command.file)) continue;
      targets |= unit.targets;
      firm |= unit.command.origin == Origin::Given ? unit.targets : policy_.targetsLikeTheBuild(unit.command);
    }
    for (const std::string& library : binary.libraries) {
      const std::string name = linkNameOf(library);
      const auto* setting = settingOf(settings_.libraries, name);
      const Location elsewhere{project_.script.empty() ? project_.database : project_.script};
      // The script was read for every target, and this is what it links for one of them.
      const bool mayDiffer = !project_.script.empty() && policy_.buildFilesHandle(FlagFault::refused(name));
      if (!targets.empty())
        judgeLibrary(name, setting != nullptr ? setting->place : elsewhere, targets,
                     mayDiffer ? TargetSet() : (setting != nullptr && setting->isFixed ? targets : firm));
    }
  }

  /// Each fault stands once, at the first place that has it. It is an error on the `firm` targets.
  void report(const FlagFault& flag, const Location& place, const TargetSet& targets, const TargetSet& firm,
              RefusalBy refusalBy) {
    if (!judged_.insert(flag).second) return;
    std::map<std::pair<Severity, Refusal>, TargetSet> refused;
    for (const size_t index : targets) {
      const Target& target = project_.targets[index];
      if (!target.cuda || target.compiler == Compiler::Dpcpp) continue;
      if (const auto refusal = refusalBy(target))
        refused[{firm.contains(index) ? Severity::Error : Severity::Warning, *refusal}].insert(index);
    }
    for (const auto& [fault, failing] : refused) {
      const auto& [severity, refusal] = fault;
      const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(refusal.rule));
      Finding finding{.rule = entry.name,
                      .severity = severity,
                      .evidence = entry.evidence,
                      .location = place,
                      .message = refusal.message,
                      .help = refusal.help.empty() ? entry.help : refusal.help,
                      .targets = failing};
      if (severity == Severity::Warning && policy_.buildFilesHandle(flag)) {
        results_.setAside(Explainer::FlagsMayDiffer, finding, failing);
      } else {
        results_.findings.push_back(std::move(finding));
      }
    }
  }

  /// Moves a fault in the flags to the line of the script that gave them.
  void placeInScript(Finding& finding) {
    if (!finding.flag || finding.flag->isMissing()) return;
    const std::string& word = finding.flag->words.front();
    if (finding.flag->kind == FlagFault::Kind::Standard) return placeStandard(finding, word);
    if (finding.location.line != 0) return;
    if (const auto* setting = settingOf(settings_.architectures, Arch::parse(word).value_or(Arch())))
      finding.location = setting->place;
    if (const auto* setting = settingOf(settings_.options, word)) finding.location = setting->place;
  }

  void placeStandard(Finding& finding, const std::string& standard) {
    const auto unit = llvm::find_if(project_.units, [&](const Unit& one) {
      return one.command.isBuiltByTorch && one.command.file == finding.units.front().first &&
             one.targets.intersects(finding.targets);
    });
    if (unit == project_.units.end()) return;
    const SourceFile& script = llvm::cantFail(project_.files.get(unit->command.source));
    const size_t offset = script.text.find("std=" + standard);
    if (offset == std::string::npos) return;
    finding.notes.clear();
    finding.location = script.locate(offset + 4, standard.size());
    if (finding.rule != "header-needs-newer-standard") return;
    finding.message = fmt("torch's headers need a later standard than {0}", standard);
    const auto keepsStandard = [&](const Target& target) {
      const LibraryPart* torch = target.library("torch");
      return torch == nullptr || standardOfTorchBuilder(torch->version) >= unit->command.standard;
    };
    if (llvm::all_of(project_.targets, keepsStandard)) finding.fix = leaveStandardToTorch(script, standard);
  }

  Project& project_;
  FlagPolicy& policy_;
  Results& results_;
  ScriptSettings settings_;
  std::set<FlagFault> judged_;
};

}  // namespace

void checkBuildScripts(Project& project, FlagPolicy& policy, Results& results) {
  ScriptJudge(project, policy, results).run();
  llvm::append_range(results.findings, project.scriptFailures);
}

}  // namespace cuvet
