#include "jobs/check/build_proof.h"

#include "facts/target_names.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// An error or an open entry.
struct Fault {
  Location place;
  std::string identity;
  StringRef text;
  const TargetSet* targets = nullptr;
  /// The macro definitions that spell it.
  std::vector<Location> places;
  /// Whether the release is at fault and not the code around it. An edit elsewhere can uncover such an error, but
  /// cannot cause it.
  bool isOfRelease = false;
};

std::string identityOf(const Finding& finding) { return finding.rule + " " + finding.message; }

std::vector<Fault> faultsOf(const Analysis& analysis) {
  std::vector<Fault> faults;
  for (const Finding& finding : analysis.findings) {
    if (finding.severity != Severity::Error) continue;
    faults.push_back({finding.location, identityOf(finding), finding.message, &finding.targets, finding.places(),
                      isOneOf(finding.rule, {"removed-api", "changed-signature", "changed-interface", "library-differs",
                                             "torch-old-api", "torch-thc-removed"})});
  }
  for (const std::vector<Unanalyzed>* entries : {&analysis.unanalyzed, &analysis.laterErrors}) {
    for (const Unanalyzed& entry : *entries)
      faults.push_back({entry.place, entry.what().str(), entry.reason, &entry.targets, {entry.place}});
  }
  return faults;
}

}  // namespace

void objectToNewErrors(const EditedText& text, const UnitResult& before, const UnitResult& after,
                       ArrayRef<Target> targets, std::vector<Objection>& objections) {
  const std::string source = displayPath(after.unit->command.file);
  if (before.hasFailed || after.hasFailed) {
    const Analysis& failed = after.hasFailed ? after.analysis : before.analysis;
    objections.push_back(
        {fmt("{0} reads the file, and cannot be analysed: {1}", source, failed.unanalyzed.front().reason),
         text.changesIn(before.files)});
    return;
  }
  std::map<std::pair<EditedText::Anchor, std::string>, TargetSet> known;
  TargetSet failedBefore;
  for (const Fault& fault : faultsOf(before.analysis)) {
    known[{text.anchorOfOld(fault.place), fault.identity}] |= *fault.targets;
    if (fault.isOfRelease) failedBefore |= *fault.targets;
  }

  std::set<const Edit*> blamed;
  bool blamesUnit = false;
  for (const Fault& fault : faultsOf(after.analysis)) {
    const TargetSet broken = *fault.targets - known[{text.anchorOfNew(fault.place), fault.identity}];
    if (broken.empty()) continue;
    const auto reason = [&] {
      return fmt("it would break {0} on {1}: {2}", source, describeTargets(broken, targets), fault.text);
    };
    const auto inEdit =
        llvm::find_if(fault.places, [&](const Location& place) { return text.editAt(place) != nullptr; });
    if (inEdit == fault.places.end()) {
      if (fault.isOfRelease && broken.isSubsetOf(failedBefore)) continue;
      if (!std::exchange(blamesUnit, true)) objections.push_back({reason(), text.changesIn(before.files)});
    } else if (const Edit* edit = text.editAt(*inEdit); blamed.insert(edit).second) {
      // Many fixes may add the same helper, and then each is at fault.
      for (const size_t change : text.changesWith(*edit)) objections.push_back({reason(), {change}});
    }
  }
}

void objectToRemainingFindings(const EditedText& text, ArrayRef<const Finding*> findings, ArrayRef<size_t> changes,
                               ArrayRef<UnitResult> after, std::vector<Objection>& objections) {
  std::map<std::pair<EditedText::Anchor, std::string>, TargetSet> remaining;
  for (const UnitResult& unit : after) {
    for (const Finding& finding : unit.analysis.findings)
      remaining[{text.anchorOfNew(finding.location), identityOf(finding)}] |= finding.targets;
  }
  if (remaining.empty()) return;
  for (const size_t change : changes) {
    const Finding& finding = *findings[change];
    const auto still = remaining.find({text.anchorOfOld(finding.location), identityOf(finding)});
    if (still != remaining.end() && still->second.intersects(finding.targets))
      objections.push_back({"the finding would remain", {change}});
  }
}

std::vector<Objection> objectToScriptEdits(const Results& before, const Results& after,
                                           ArrayRef<const Finding*> findings, ArrayRef<size_t> changes) {
  const auto faultsIn = [](const Results& results) {
    std::map<std::pair<std::string, std::string>, TargetSet> faults;
    for (const Finding& finding : results.findings) {
      if (finding.severity == Severity::Error) faults[{finding.location.file, finding.message}] |= finding.targets;
    }
    for (const Unanalyzed& entry : results.unanalyzed) faults[{entry.file, entry.reason}] |= entry.targets;
    return faults;
  };
  auto known = faultsIn(before);
  const auto left = faultsIn(after);
  std::vector<Objection> objections;
  for (const auto& [fault, targets] : left) {
    const TargetSet broken = targets - known[fault];
    if (!broken.empty())
      return {{fmt("it would break {0} on {1}: {2}", displayPath(fault.first), describeTargets(broken, after.targets),
                   fault.second)}};
  }
  for (const size_t change : changes) {
    if (left.contains({findings[change]->location.file, findings[change]->message}))
      objections.push_back({"the finding would remain", {change}});
  }
  return objections;
}

}  // namespace cuvet
