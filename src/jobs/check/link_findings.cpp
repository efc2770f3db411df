#include "jobs/check/link_findings.h"

#include "build/binaries.h"
#include "facts/knowledge.h"
#include "rules/flag_advice.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Origin = CompileCommand::Origin;
using Reference = Linkage::Reference;

const Strings kRelocationWords = {"SEPARABLE_COMPILATION", "-rdc", "-dc ", "relocatable-device-code", "--device-c"};

FlagFault missingAnyOf(Strings words, const char* another) {
  words.emplace_back(another);
  return FlagFault::missing(std::move(words));
}

class LinkJudge {
 public:
  LinkJudge(const Project& project, ArrayRef<UnitResult> units, FlagPolicy& policy, Results& results)
      : project_(project), policy_(policy), results_(results) {
    for (const UnitResult& unit : units) {
      for (const Linkage::Definition& definition : unit.analysis.linkage.definitions)
        definers_[definition.symbol].push_back({unit.unit, definition.isExported});
    }
    for (const Binary& binary : project.binaries) {
      if (binary.kind != Binary::Kind::Archive) enter(binary);
    }
    for (const auto [index, target] : llvm::enumerate(project.targets)) {
      if (target.isNvcc()) nvcc_.insert(index);
      if (target.isNvcc() && target.version.major >= 13) hiding_.insert(index);
      if (target.windows) windows_.insert(index);
    }
  }

  void judge(const UnitResult& result) {
    const Unit& unit = *result.unit;
    checkDeviceLink(unit);
    for (const Reference& reference : result.analysis.linkage.references) {
      if (reference.kind == Reference::Kind::DeviceFunction) {
        checkDeviceFunction(unit, reference);
      } else if (reference.kind == Reference::Kind::Kernel || !checkKernelTemplate(unit, reference)) {
        checkVisibility(unit, reference);
      }
    }
  }

 private:
  struct Definer {
    const Unit* unit = nullptr;
    bool isExported = false;
  };

  void enter(const Binary& home) {
    for (const Binary* part : withArchives(project_.binaries, home)) {
      for (const std::string& source : part->sources) appendUnique(homes_[source], &home);
      if (part->linksDeviceCode) deviceLinked_.insert(&home);
    }
  }

  /// With no commands, only the scripts' silence shows that a flag is not given.
  bool surelyLacks(const Unit& unit, const FlagFault& flag) {
    if (unit.command.origin != Origin::Inferred) return true;
    return project_.isWhole && !unit.hasTargetFlags && !policy_.buildFiles().empty() && !policy_.buildFilesHandle(flag);
  }

  void report(const char* rule, Finding finding, const Unit& unit, const FlagFault& flag) {
    const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
    finding.rule = entry.name;
    if (finding.help.empty()) finding.help = entry.help;
    // A script that knows of the flag may give it for another toolchain.
    if (unit.command.origin == Origin::Build && policy_.buildFilesHandle(flag)) {
      const TargetSet firm = finding.targets & policy_.targetsLikeTheBuild(unit.command);
      results_.setAside(Explainer::FlagsMayDiffer, finding, finding.targets - firm);
      finding.targets = firm;
    }
    finding.units = {{unit.command.file, finding.targets}};
    if (!finding.targets.empty()) results_.findings.push_back(std::move(finding));
  }

  /// With commands, the rule of that name has reported it.
  void checkDeviceFunction(const Unit& unit, const Reference& reference) {
    const FlagFault flag = FlagFault::missing(kRelocationWords);
    if (unit.command.origin != Origin::Inferred || !definers_.contains(reference.symbol) || !surelyLacks(unit, flag))
      return;
    Finding finding = reference.call;
    finding.message = fmt("the device function `{0}` is defined in {1}, and no build script asks for -rdc",
                          finding.message, displayPath(definers_[reference.symbol].front().unit->command.file));
    report("needs-relocatable-device-code", std::move(finding), unit, flag);
  }

  /// Returns whether the stub is local to each file, so that its visibility does not matter.
  bool checkKernelTemplate(const Unit& unit, const Reference& reference) {
    const CompileCommand& command = unit.command;
    if (command.hasRelocatableDeviceCode() || command.valueOf("static-global-template-stub") == "false") return false;
    const FlagFault flag = missingAnyOf(kRelocationWords, "static-global-template-stub");
    const bool isLinked = homes_.contains(command.file) || definers_.contains(reference.symbol);
    if (!isLinked || !surelyLacks(unit, flag)) return true;
    Finding finding = reference.call;
    finding.targets &= hiding_;
    finding.message =
        fmt("the kernel template `{0}` is defined in another file, which CUDA 13 does not link", finding.message);
    finding.help =
        "put its definition in this file; or, from CUDA 12.8 on, " + adviseFlag("-static-global-template-stub=false");
    report("kernel-template-linkage", std::move(finding), unit, flag);
    return true;
  }

  void checkVisibility(const Unit& unit, const Reference& reference) {
    const std::vector<Definer> definers = definers_.lookup(reference.symbol);
    for (const Binary* home : homes_.lookup(unit.command.file)) {
      const Binary* library = nullptr;
      bool isReachable = false;
      for (const auto& [definer, isExported] : definers) {
        for (const Binary* other : homes_.lookup(definer->command.file)) {
          const bool isLinked =
              other->kind == Binary::Kind::SharedLibrary && llvm::is_contained(home->parts, other->path);
          isReachable |= other == home || (isLinked && isExported);
          if (isLinked) library = other;
        }
      }
      if (isReachable || library == nullptr) continue;
      Finding finding = reference.call;
      finding.targets = (finding.targets & hiding_) - windows_;
      // A shared library links with undefined names, and then does not load.
      if (home->kind != Binary::Kind::Program) finding.severity = Severity::Warning;
      finding.message = fmt("the kernel `{0}` is defined in {1}, which does not export it on CUDA 13", finding.message,
                            llvm::sys::path::filename(library->path));
      report("kernel-in-shared-library", std::move(finding), unit,
             FlagFault::missing({"device-entity-has-hidden-visibility"}));
    }
  }

  void checkDeviceLink(const Unit& unit) {
    const CompileCommand& command = unit.command;
    if (command.language != Language::Cuda || !command.usesNvcc || !command.hasRelocatableDeviceCode() ||
        command.has("extensible-whole-program"))
      return;
    for (const Binary* home : homes_.lookup(command.file)) {
      // Only what is used is taken from an archive.
      if (deviceLinked_.contains(home) || !home->unknownObjects.empty() ||
          !llvm::is_contained(home->sources, command.file))
        continue;
      report("device-link-missing",
             {.severity = home->kind == Binary::Kind::Program ? Severity::Error : Severity::Warning,
              .location = {command.file},
              .message = fmt("{0} has relocatable device code, and is linked with no device link",
                             llvm::sys::path::filename(home->path)),
              .targets = unit.targets & nvcc_},
             unit, FlagFault::missing({}));
    }
  }

  const Project& project_;
  FlagPolicy& policy_;
  Results& results_;
  llvm::StringMap<std::vector<Definer>> definers_;
  /// By source, the programs and shared libraries that hold its object.
  llvm::StringMap<std::vector<const Binary*>> homes_;

  std::set<const Binary*> deviceLinked_;
  TargetSet nvcc_;
  /// Those whose nvcc hides kernels from other files and libraries.
  TargetSet hiding_;
  TargetSet windows_;
};

}  // namespace

void checkLinks(const Project& project, ArrayRef<UnitResult> units, FlagPolicy& policy, Results& results) {
  LinkJudge judge(project, units, policy, results);
  for (const UnitResult& unit : units) {
    if (!unit.skipped) judge.judge(unit);
  }
}

}  // namespace cuvet
