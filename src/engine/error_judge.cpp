#include "engine/error_judge.h"

#include "engine/planner.h"

namespace cuvet {
namespace {

using Party = OpenError::Party;

std::pair<std::string, unsigned> lineOf(const Location& place) { return {place.file, place.line}; }

std::pair<std::string, unsigned> lineOf(const OpenError& error) {
  return lineOf(error.finding ? error.finding->location : error.entry.place);
}

/// Each parse that reads a line explains its error anew.
void mergeRepeats(std::vector<Explained>& entries) {
  std::map<std::tuple<Explainer, Location, std::string>, size_t> positions;
  std::vector<Explained> merged;
  for (Explained& entry : entries) {
    const auto [position, isNew] = positions.try_emplace({entry.explainer, entry.place, entry.subject}, merged.size());
    if (isNew) {
      merged.push_back(std::move(entry));
    } else {
      merged[position->second].targets |= entry.targets;
    }
  }
  entries = std::move(merged);
}

}  // namespace

ErrorJudge::ErrorJudge(const Job& first, ArrayRef<Job> further, ArrayRef<Job> onWindows)
    : subject_(*first.subject),
      windows_(subject_.targetsWhere([](const Target& target) { return target.windows; })),
      native_(subject_.targetsWhere([](const Target& target) {
        return (target.isNvcc() || target.compiler == Compiler::Clang) && !target.windows && !target.aarch64;
      })),
      merged_(first.analysis),
      firstFindings_(merged_.findings.size()) {
  TargetSet parsedFurther;
  TargetSet parsedElsewhere;
  for (const Job& job : further) {
    parsedFurther |= job.targets();
    if (job.environment != first.environment || job.standard != first.standard) parsedElsewhere |= job.targets();
  }
  addFirst(first, needsEveryParse(first) ? parsedElsewhere : TargetSet());
  for (const Job& job : further) addFurther(job);
  linuxFindings_ = merged_.findings.size();
  addWindows(onWindows);
  dropWhatRulesReport();
  listWitnesses(parsedFurther);
}

void ErrorJudge::explain(Explainer explainer, const Unanalyzed& entry, const TargetSet& targets) {
  if (!targets.empty()) merged_.explained.push_back({explainer, entry.file, entry.place, entry.reason, targets});
}

void ErrorJudge::addFirst(const Job& first, const TargetSet& superseded) {
  for (OpenError& error : std::exchange(merged_.errors, {})) {
    // Another library of Linux cannot refute such an error on Windows.
    const TargetSet refuted =
        error.entry.targets & (error.party == Party::Library ? superseded - windows_ : superseded);
    explain(Explainer::OtherEnvironment, error.entry, refuted);
    error.entry.targets -= refuted;
    errors_.push_back({std::move(error), &first});
  }
}

void ErrorJudge::addFurther(const Job& job) {
  llvm::append_range(merged_.parses, job.analysis.parses);
  llvm::append_range(merged_.explained, job.analysis.explained);
  for (Unanalyzed entry : job.analysis.unanalyzed) {
    entry.targets &= job.targets();
    if (!entry.targets.empty()) merged_.unanalyzed.push_back(std::move(entry));
  }
  addNewFindings(job);
  for (OpenError error : job.analysis.errors) {
    if (error.party == Party::Library) {
      explain(Explainer::LinuxLibrary, error.entry, error.entry.targets & windows_);
      error.entry.targets -= windows_;
    }
    errors_.push_back({std::move(error), &job});
  }
}

/// The first analysis ran the rules for all targets. A further parse adds only findings that are new, which are those
/// in templates that the first could not instantiate.
void ErrorJudge::addNewFindings(const Job& job) {
  const auto keyOf = [](const Finding& finding) {
    return std::pair(lineOf(finding.location), finding.severity == Severity::Error ? "" : finding.rule);
  };
  if (job.analysis.findings.empty()) return;
  std::map<std::pair<Line, std::string>, TargetSet> known;
  for (const Finding& finding : merged_.findings) known[keyOf(finding)] |= finding.targets;
  for (Finding finding : job.analysis.findings) {
    finding.targets -= known[keyOf(finding)];
    finding.targets -= known[{lineOf(finding.location), ""}];
    // A fix is held against the syntax trees of the first analysis.
    finding.fix.reset();
    if (!finding.targets.empty()) merged_.findings.push_back(std::move(finding));
  }
}

void ErrorJudge::addWindows(ArrayRef<Job> jobs) {
  std::set<Line> faultyLines;
  TargetSet parsed;
  for (const Job& job : jobs) {
    llvm::append_range(merged_.parses, job.analysis.parses);
    llvm::append_range(merged_.explained, job.analysis.explained);
    llvm::append_range(merged_.unanalyzed, job.analysis.unanalyzed);
    addNewFindings(job);
    for (const OpenError& error : job.analysis.errors) {
      faultyLines.insert(lineOf(error));
      settleOnWindows(error);
    }
    parsed |= job.targets();
  }
  if (llvm::any_of(jobs, [](const Job& job) { return job.analysis.parses.empty(); })) return;
  // What the first environment refuses, and that for Windows accepts, came of the headers of Linux.
  std::set<Line> refuted;
  for (const auto& [error, job] : errors_) {
    const bool isOfRelease = error.party == Party::Toolkit || error.party == Party::Part;
    const bool isOnWindowsAlone = job->assignment.members.empty() && error.entry.targets.isSubsetOf(windows_);
    if (isOnWindowsAlone && !isOfRelease && !faultyLines.contains(lineOf(error))) refuted.insert(lineOf(error));
  }
  for (auto& [error, job] : errors_) {
    if (!refuted.contains(lineOf(error))) continue;
    explain(Explainer::OtherEnvironment, error.entry, error.entry.targets & parsed);
    error.entry.targets -= parsed;
  }
}

/// The parse of the same code with the headers of Linux is the witness: where that has no error, Windows makes the
/// difference.
void ErrorJudge::settleOnWindows(OpenError error) {
  Unanalyzed& entry = error.entry;
  const auto setAside = [&](Explainer explainer, TargetSet targets) {
    targets &= entry.targets;
    explain(explainer, entry, targets);
    entry.targets -= targets;
  };
  for (const Finding& finding : merged_.findings) {
    if (finding.severity == Severity::Error && lineOf(finding.location) == lineOf(error))
      setAside(Explainer::Rule, finding.targets);
  }
  for (ComparedError& seen : errors_) {
    TargetSet& onLinux = seen.error.entry.targets;
    if (lineOf(seen.error) != lineOf(error)) continue;
    if (error.needsNoWitness) {
      explain(Explainer::Rule, seen.error.entry, onLinux & entry.targets);
      onLinux -= entry.targets;
    } else {
      // Where only other targets have it, the error may still be the parser's own.
      if (!onLinux.empty()) error.finding.reset();
      setAside(Explainer::OtherEnvironment, onLinux);
    }
  }
  if (error.mayBeStandIns) setAside(Explainer::StandIn, entry.targets);
  if (entry.targets.empty()) return;
  if (error.finding) {
    error.finding->targets = entry.targets;
    merged_.findings.push_back(std::move(*error.finding));
  } else {
    merged_.unanalyzed.push_back(std::move(entry));
  }
}

std::set<ErrorJudge::Line> ErrorJudge::errorLinesOf(size_t target) const {
  std::set<Line> lines;
  for (const ComparedError& seen : errors_) {
    if (seen.error.entry.targets.contains(target)) lines.insert(lineOf(seen.error));
  }
  return lines;
}

void ErrorJudge::listWitnesses(const TargetSet& parsedFurther) {
  if (errors_.empty()) return;
  TargetSet candidates = native_;
  for (const Unanalyzed& entry : merged_.unanalyzed) candidates -= entry.targets;
  for (const size_t target : candidates) {
    Witness witness{subject_.targets[target].name, errorLinesOf(target), parsedFurther.contains(target)};
    for (const Finding& finding : merged_.findings) {
      if (finding.severity == Severity::Error && finding.targets.contains(target))
        witness.faults.insert(lineOf(finding.location));
    }
    witnesses_.push_back(std::move(witness));
  }
}

void ErrorJudge::addWitness(std::string name, ArrayRef<const Job*> jobs) {
  Witness witness{std::move(name), {}, true};
  for (const Job* job : jobs) {
    if (!job->analysis.unanalyzed.empty()) return;
    for (const OpenError& error : job->analysis.errors) witness.faults.insert(lineOf(error));
    for (const Finding& finding : job->analysis.findings) {
      if (finding.severity == Severity::Error) witness.faults.insert(lineOf(finding.location));
    }
  }
  if (!jobs.empty()) witnesses_.push_back(std::move(witness));
}

bool ErrorJudge::targetsDisagree() const {
  const auto isError = [](const Finding& finding) { return finding.severity == Severity::Error; };
  if (llvm::any_of(ArrayRef(merged_.findings).take_front(linuxFindings_).drop_front(firstFindings_), isError))
    return true;
  const TargetSet compared = native_.empty() ? windows_ : native_;
  if (errors_.empty() || compared.empty()) return false;
  const std::set<Line> lines = errorLinesOf(compared.first());
  return llvm::any_of(compared, [&](size_t target) { return errorLinesOf(target) != lines; });
}

/// The targets for which this error can be believed, because the headers that play a part in it are their own.
TargetSet ErrorJudge::targetsProvenBy(const ComparedError& seen) const {
  const auto& [error, job] = seen;
  const CompileCommand& command = subject_.unit.command;
  if (!error.finding || command.isNative()) return {};
  const auto isShownOn = [&](const TargetSet& targets) {
    return llvm::any_of(errors_, [&](const ComparedError& other) {
      return other.error.entry.targets.intersects(targets) && lineOf(other.error) == lineOf(error);
    });
  };
  // All of a unit's targets have the same libraries, but those are configured for Linux.
  if (error.party == Party::Part)
    return isShownOn(native_) || !subject_.hasTargetedArms ? error.entry.targets : TargetSet();
  TargetSet proven = error.entry.targets & subject_.targetsWhere([&](const Target& target) {
    if (target.cuda != job->environment->release || target.compiler == Compiler::Dpcpp) return false;
    return error.party != Party::Library || hasStandardLibraryOf(*job->environment, target, command);
  });
  // An arm for Windows, Arm or Clang may well use what only that system or compiler has.
  const TargetSet plain = native_ & subject_.targetsWhere([](const Target& target) { return target.isNvcc(); });
  if (error.party == Party::Nobody && !isShownOn(plain)) return {};
  return proven;
}

const ErrorJudge::Witness* ErrorJudge::witnessAgainst(const ComparedError& seen) const {
  const bool isFromFirst = seen.job->assignment.members.empty();
  // A target with errors of its own may never have instantiated the project's template in which this one arose.
  const std::optional<Finding>& finding = seen.error.finding;
  const bool isInOwnTemplate = seen.error.party == Party::Nobody && finding && !finding->notes.empty();
  const auto found = llvm::find_if(witnesses_, [&](const Witness& witness) {
    if (isInOwnTemplate && !witness.faults.empty()) return false;
    return (isFromFirst || witness.hasFurtherParse) && !witness.faults.contains(lineOf(seen.error));
  });
  return found == witnesses_.end() ? nullptr : &*found;
}

std::set<Party> ErrorJudge::partiesWithoutWitness() const {
  std::set<Party> parties;
  for (const ComparedError& seen : errors_) {
    const bool mayDiffer = seen.error.party != Party::Nobody || subject_.hasTargetedArms;
    if (mayDiffer && witnessAgainst(seen) == nullptr && !targetsProvenBy(seen).empty())
      parties.insert(seen.error.party);
  }
  return parties;
}

/// A rule that reports an error at the very token has named that fault.
void ErrorJudge::dropWhatRulesReport() {
  std::map<Location, TargetSet> reported;
  for (const Finding& finding : merged_.findings) {
    if (finding.severity == Severity::Error) reported[finding.location] |= finding.targets;
  }
  for (ComparedError& seen : errors_) {
    Unanalyzed& entry = seen.error.entry;
    const TargetSet named = entry.targets & reported[entry.place];
    explain(Explainer::Rule, entry, named);
    entry.targets -= named;
  }
}

Analysis ErrorJudge::finish() && {
  // Each release words a library's error in its own way, so a line gets one finding with the first wording.
  std::map<Line, size_t> positions;
  for (const ComparedError& seen : errors_) {
    const std::optional<Finding>& finding = seen.error.finding;
    const Witness* witness = witnessAgainst(seen);
    const TargetSet failing = witness != nullptr ? targetsProvenBy(seen) : TargetSet();
    if (!finding || failing.empty()) continue;
    const auto [position, isNew] = positions.try_emplace(lineOf(seen.error), merged_.findings.size());
    if (isNew) {
      merged_.findings.push_back(*finding);
      merged_.findings.back().help = fmt("{0} has no such error; {1}", witness->name, finding->help);
    }
    merged_.findings[position->second].targets |= failing;
  }
  for (ComparedError& seen : errors_) {
    Unanalyzed& entry = seen.error.entry;
    if (const auto position = positions.find(lineOf(seen.error)); position != positions.end()) {
      const TargetSet reported = entry.targets & merged_.findings[position->second].targets;
      explain(Explainer::Rule, entry, reported);
      entry.targets -= reported;
    }
    if (!entry.targets.empty()) merged_.unanalyzed.push_back(std::move(entry));
  }
  mergeRepeats(merged_.explained);
  return std::move(merged_);
}

}  // namespace cuvet
