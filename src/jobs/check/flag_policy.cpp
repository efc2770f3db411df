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

bool FlagPolicy::buildFilesHandle(const std::string& flag) {
  if (!buildFiles_) {
    buildFiles_.emplace();
    for (const std::string& path : listProjectFiles(project_.settings.root, project_.settings)) {
      if (isBuildFile(path)) buildFiles_->push_back(llvm::expectedToOptional(readText(path)).value_or(""));
    }
  }
  const auto [entry, isNew] = handled_.try_emplace(flag);
  if (!isNew) return entry->second;
  StringRef text = flag;
  if (text.consume_front("+")) {
    return entry->second = llvm::any_of(*buildFiles_, [&](StringRef file) {
             return llvm::any_of(splitOn(text, '|'), [&](StringRef word) { return file.contains_insensitive(word); });
           });
  }
  // A test of the toolkit's version or of the system, followed within a few lines by the flag or its kind.
  const std::string versionTest = R"(cuda\w*_ver|nvcc\w*_ver|bare_metal|version\.cuda)";
  std::pair<std::string, std::string> parts = {versionTest + "|MSVC|WIN32", RE2::QuoteMeta(flag)};
  if (text.starts_with("_")) parts = {versionTest, "arch|gencode|sm_|compute_"};
  if (text.starts_with("c++")) parts = {versionTest, "_STANDARD|std=|_std_"};
  const RE2 pattern(
      fmt(R"((?im)^[^#\n]*\b(if|elseif|elif|ifeq|ifneq)\b.*({0})(.*\n){{0,6}.*({1}))", parts.first, parts.second),
      RE2::Latin1);
  return entry->second =
             llvm::any_of(*buildFiles_, [&](const std::string& file) { return RE2::PartialMatch(file, pattern); });
}

std::vector<Finding> FlagPolicy::apply(Finding finding, const Unit& unit, Ledger& ledger) {
  const CompileCommand& command = unit.command;
  const StringRef flag = finding.flag;
  const bool isMissing = flag.starts_with("+");
  const bool wasAdded = llvm::any_of(unit.addedFlags, [&](StringRef added) { return added.contains(flag); });
  if (flag.empty() || command.origin == CompileCommand::Origin::Given || wasAdded || (isMissing && unit.hasTargetFlags))
    return {std::move(finding)};
  if (unit.hasTargetFlags) {
    ledger.setAside(Explainer::FlagsMayDiffer, finding, finding.targets);
    return {};
  }
  std::vector<Finding> findings;
  const TargetSet firm = finding.targets & targetsLikeTheBuild(command);
  if (!firm.empty()) findings.emplace_back(finding).targets = firm;
  finding.targets -= firm;
  ledger.setAside(Explainer::FlagsMayDiffer, finding, finding.targets);
  finding.severity = Severity::Warning;
  if (!finding.targets.empty() && !buildFilesHandle(finding.flag)) findings.push_back(std::move(finding));
  return findings;
}

void joinFlagFindings(std::vector<Finding>& findings) {
  std::map<std::tuple<std::string, Severity, std::string, std::string>, const Finding*> firsts;
  for (Finding& finding : findings) {
    const bool hasLine = finding.location.line != 0;
    // Each place that can be fixed in the source needs a finding of its own.
    if (finding.fix) continue;
    if (hasLine && (finding.flag.empty() || finding.severity == Severity::Error)) continue;
    const Finding& first =
        *firsts.try_emplace({finding.rule, finding.severity, finding.flag, hasLine ? "" : finding.message}, &finding)
             .first->second;
    std::tie(finding.location, finding.message, finding.notes) = std::tuple(first.location, first.message, first.notes);
  }
  mergeFindings(findings);
}

}  // namespace cuvet
