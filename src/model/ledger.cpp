#include "model/ledger.h"

#include <array>
#include <map>

namespace cuvet {
namespace {

size_t errorsAmong(ArrayRef<Finding> findings, size_t target) {
  return llvm::count_if(findings, [&](const Finding& finding) {
    return finding.severity == Severity::Error && finding.targets.contains(target);
  });
}

bool isOpen(ArrayRef<Unanalyzed> entries, size_t target) {
  return llvm::any_of(entries, [&](const Unanalyzed& entry) { return entry.targets.contains(target); });
}

}  // namespace

StringRef spelling(Verdict verdict) { return std::array{"ok", "fails", "unknown"}[static_cast<size_t>(verdict)]; }

Verdict Ledger::verdict(size_t target) const {
  if (errorsOn(target) > 0 || errorsAmong(acceptedFindings, target) > 0) return Verdict::Fails;
  if (isOpen(unanalyzed, target) || isOpen(acceptedUnanalyzed, target)) return Verdict::Unknown;
  return Verdict::Ok;
}

size_t Ledger::count(Severity severity) const {
  return llvm::count_if(findings, [&](const Finding& finding) { return finding.severity == severity; });
}

size_t Ledger::errorsOn(size_t target) const { return errorsAmong(findings, target); }

size_t Ledger::hiddenErrorsOn(size_t target) const {
  // A header's error is set aside once for each source that reads it.
  std::set<std::pair<Location, StringRef>> hidden;
  for (const Explained& entry : explained) {
    if (entry.hidesError && entry.targets.contains(target)) hidden.emplace(entry.place, entry.subject);
  }
  return hidden.size() + errorsAmong(acceptedFindings, target);
}

void Ledger::setAside(Explainer explainer, const Finding& finding, const TargetSet& targets) {
  if (targets.empty()) return;
  const bool isUsersWord = explainer == Explainer::Suppression || explainer == Explainer::Settings;
  explained.push_back({.explainer = explainer,
                       .file = finding.units.empty() ? finding.location.file : finding.units.front().first,
                       .place = finding.location,
                       .subject = fmt("{0}[{1}]: {2}", spelling(finding.severity), finding.rule, finding.message),
                       .targets = targets,
                       .hidesError = isUsersWord && finding.severity == Severity::Error});
}

void Ledger::setAsideIf(Explainer explainer, llvm::function_ref<bool(const Finding&)> applies) {
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    if (applies(finding)) {
      setAside(explainer, finding, finding.targets);
    } else {
      kept.push_back(std::move(finding));
    }
  }
  findings = std::move(kept);
}

void mergeUnanalyzed(std::vector<Unanalyzed>& entries) {
  llvm::stable_sort(entries, [](const Unanalyzed& a, const Unanalyzed& b) {
    if (a.file != b.file || a.isParseError != b.isParseError)
      return std::tie(a.file, a.isParseError) < std::tie(b.file, b.isParseError);
    return !a.isParseError && a.reason < b.reason;
  });
  std::map<std::tuple<std::string, Location, std::string>, size_t> positions;
  std::vector<Unanalyzed> merged;
  for (Unanalyzed& entry : entries) {
    const auto [known, isNew] = positions.try_emplace({entry.file, entry.place, entry.what().str()}, merged.size());
    if (isNew) {
      merged.push_back(std::move(entry));
    } else {
      merged[known->second].targets |= entry.targets;
    }
  }
  entries = std::move(merged);
}

void keepFirstErrors(std::vector<Unanalyzed>& entries) {
  std::map<std::string, TargetSet> shown;
  std::vector<Unanalyzed> kept;
  for (Unanalyzed& entry : entries) {
    if (entry.isParseError) {
      TargetSet& known = shown[entry.file];
      if (entry.targets.isSubsetOf(known)) continue;
      known |= entry.targets;
    }
    kept.push_back(std::move(entry));
  }
  entries = std::move(kept);
}

}  // namespace cuvet
