#include "jobs/check/flag_policy.h"

#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "support/files.h"
#include "toolchains/probe.h"

namespace cuvet {
namespace {

/// Told from files and the path alone: the compiler may be absent, and a project's programs are not run.
std::optional<Version> releaseOfCompiler(const std::string& compiler) {
  if (const auto toolkit = isFile(compiler) ? readToolkit(parentPath(parentPath(realPath(compiler)))) : std::nullopt)
    return toolkit->version;
  return Version::parse(firstMatch(compiler, R"((?i)cuda[-/\\]v?(\d+\.\d+))").value_or(""));
}

/// A test of the toolkit's version or of the system, followed within a few lines by the flag or its kind.
std::string patternForChoiceOf(const FlagFault& flag) {
  std::string test = R"(cuda\w*_ver|nvcc\w*_ver|bare_metal|version\.cuda)";
  std::string setting;
  if (flag.kind == FlagFault::Kind::Architecture) {
    setting = "arch|gencode|sm_|compute_";
  } else if (flag.kind == FlagFault::Kind::Standard) {
    setting = "_STANDARD|std=|_std_";
  } else {
    test += "|MSVC|WIN32";
    setting = RE2::QuoteMeta(flag.words.front());
  }
  return fmt(R"((?im)^[^#\n]*\b(if|elseif|elif|ifeq|ifneq)\b.*({0})(.*\n){{0,6}.*({1}))", test, setting);
}

bool anyHandles(ArrayRef<std::string> scripts, const FlagFault& flag) {
  if (flag.isMissing()) {
    return llvm::any_of(scripts, [&](StringRef script) {
      return llvm::any_of(flag.words, [&](StringRef word) { return script.contains_insensitive(word); });
    });
  }
  const RE2 choice(patternForChoiceOf(flag), RE2::Latin1);
  return llvm::any_of(scripts, [&](const std::string& script) { return RE2::PartialMatch(script, choice); });
}

/// Whether the user gave the flag for these targets, and not a build for another toolchain.
bool isUsersChoice(const FlagFault& flag, const Unit& unit) {
  if (unit.command.origin == CompileCommand::Origin::Given) return true;
  if (flag.isMissing()) return unit.hasTargetFlags;
  // As in sm_80 and compute_80.
  const std::string word = (flag.kind == FlagFault::Kind::Architecture ? "_" : "") + flag.words.front();
  return llvm::any_of(unit.addedFlags, [&](StringRef added) { return added.contains(word); });
}

}  // namespace

TargetSet FlagPolicy::targetsLikeTheBuild(const CompileCommand& command) {
  const auto [entry, isNew] = releases_.try_emplace(command.compiler);
  if (isNew) entry->second = releaseOfCompiler(command.compiler);
  TargetSet like;
  for (const auto [index, target] : llvm::enumerate(project_.targets)) {
    if (command.usesNvcc && target.isNvcc() && target.cuda == entry->second &&
        target.windows == command.writtenOnWindows)
      like.insert(index);
  }
  return like;
}

const Strings& FlagPolicy::buildFiles() {
  if (buildFiles_) return *buildFiles_;
  Strings paths = listProjectFiles(project_.settings.root, project_.settings);
  llvm::erase_if(paths, [](StringRef path) { return !isBuildFile(path); });
  std::ranges::stable_sort(paths, {}, [](StringRef path) { return path.count('/'); });
  return buildFiles_.emplace(std::move(paths));
}

bool FlagPolicy::buildFilesHandle(const FlagFault& flag) {
  const auto [entry, isNew] = handled_.try_emplace(flag);
  if (!isNew) return entry->second;
  Strings texts;
  for (const std::string& path : buildFiles()) {
    auto script = project_.files.get(path);
    if (!llvm::errorToBool(script.takeError())) texts.push_back(script->text);
  }
  entry->second = anyHandles(texts, flag);
  return entry->second;
}

std::vector<Finding> FlagPolicy::apply(Finding finding, const Unit& unit, Ledger& ledger) {
  if (!finding.flag || isUsersChoice(*finding.flag, unit)) return {std::move(finding)};
  const FlagFault flag = *finding.flag;
  if (unit.hasTargetFlags) {
    ledger.setAside(Explainer::FlagsMayDiffer, finding, finding.targets);
    return {};
  }
  std::vector<Finding> findings;
  TargetSet firm = finding.targets & targetsLikeTheBuild(unit.command);
  // The script was run, and does not avoid the fault. The unit's other releases are those that it cannot tell apart.
  const bool isSettled = project_.scratch != nullptr && !firm.empty();
  for (const size_t index : finding.targets) {
    if (isSettled && project_.targets[index].isNvcc() && !project_.targets[index].windows) firm.insert(index);
  }
  if (!firm.empty()) findings.emplace_back(finding).targets = firm;
  finding.targets -= firm;
  ledger.setAside(Explainer::FlagsMayDiffer, finding, finding.targets);
  finding.severity = Severity::Warning;
  if (!finding.targets.empty() && (isSettled || !buildFilesHandle(flag))) findings.push_back(std::move(finding));
  return findings;
}

void joinFlagFindings(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, Severity, std::optional<FlagFault>, std::string>, const Finding*> firsts;
  for (Finding& finding : findings) {
    const bool hasLine = finding.location.line != 0;
    // Each place that can be fixed in the source needs a finding of its own.
    if (finding.fix) continue;
    if (hasLine && (!finding.flag || finding.severity == Severity::Error)) continue;
    const Finding& first =
        *firsts.try_emplace({finding.rule, finding.severity, finding.flag, hasLine ? "" : finding.message}, &finding)
             .first->second;
    finding.location = first.location;
    finding.message = first.message;
    finding.notes = first.notes;
  }
  mergeFindings(findings);
}

}  // namespace cuvet
