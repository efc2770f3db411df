#include "engine/error_book.h"

#include "engine/blame.h"
#include "engine/windows_blame.h"
#include "parse/diagnostics.h"
#include "support/files.h"

namespace cuvet {
namespace {

bool areAlike(const Target& a, const Target& b) {
  return std::tie(a.compiler, a.windows, a.aarch64) == std::tie(b.compiler, b.windows, b.aarch64);
}

/// Whether this explainer covers names that the parse lacks. Later errors of that parse may only follow from those.
bool leavesCodeUnread(Explainer explainer) {
  return llvm::is_contained(
      {Explainer::Rule, Explainer::OtherRelease, Explainer::WindowsName, Explainer::StandIn, Explainer::HipName,
       Explainer::ProcessorBuiltin, Explainer::ReportedAtInclude, Explainer::MissingHeader},
      explainer);
}

}  // namespace

std::string describeLine(const Location& location) {
  return location.line == 0 ? displayPath(location.file) : fmt("{0}:{1}", displayPath(location.file), location.line);
}

Unanalyzed ErrorBook::entryFor(const ParsedUnit& unit, const AccountedError& account) const {
  const ClangDiagnostic& error = account.error;
  const Location place = unit.locate(account.place);
  return {.file = passes_.command().file,
          .reason = fmt("{0}: {1}", describeLine(place), describeError(unit, error)),
          .place = place,
          .identity = fmt("{0} {1}", diagnosticName(error.id), error.name),
          .isParseError = true};
}

bool ErrorBook::isOpen(const ParsedUnit& unit, const AccountedError& account) const {
  const Unanalyzed entry = entryFor(unit, account);
  return positions_.contains({entry.place, entry.identity});
}

void ErrorBook::add(const AstContext& context, ArrayRef<AccountedError> accounts, const PassSet& members) {
  const ParsedUnit& unit = context.unit;
  bool hasLostCode = false;
  // A library that does not parse by itself says nothing of the code that uses it.
  bool hasBrokenLibrary = !unit.missingHeaders.empty();
  bool hasBrokenStandIn = false;
  for (const AccountedError& account : accounts) {
    const PassSet readers = account.place.isValid() ? unit.liveAt(account.place) | members : passes_.all();
    for (const auto& [explainer, passes] : account.explanations) {
      explain(explainer, unit.locate(account.place), describeError(unit, account.error), passes & members);
      hasLostCode |= account.error.isError && leavesCodeUnread(explainer);
      if (explainer != Explainer::MissingHeader || detail_ == Detail::None) continue;
      laterErrors_.push_back(entryFor(unit, account));
      laterErrors_.back().targets = passes_.targetsOf(passes & members);
    }
    const PassSet open = readers - account.explained;
    if (open.empty()) continue;
    if (!open.intersects(members)) {
      appendUnique(doubts_, open);
      continue;
    }
    hasBrokenLibrary |= account.error.isError && !concernsProject(unit, account.error);
    Unanalyzed entry = entryFor(unit, account);
    const auto [position, isNew] = positions_.try_emplace({entry.place, entry.identity}, errors_.size());
    if (isNew) {
      auto finding =
          hasBrokenLibrary || unit.dialect.isWindows() ? std::nullopt : findingFor(context, account.error, hasLostCode);
      errors_.push_back({{std::move(entry), partyTo(unit, account.error), std::move(finding)}});
      OpenError& error = errors_.back().error;
      if (unit.dialect.isWindows() && !hasBrokenStandIn) weighOnWindows(context, account.error, hasLostCode, error);
      error.mayBeStandIns |= hasBrokenStandIn;
      hasBrokenStandIn |= error.mayBeStandIns && !unit.isInProject(account.error.location);
    }
    errors_[position->second].shown |= open & members;
    errors_[position->second].readers |= open;
  }
}

std::optional<size_t> ErrorBook::passInDoubt(const PassSet& parsed) const {
  for (const PassSet& doubt : doubts_) {
    const PassSet settled = doubt & parsed;
    for (const size_t pass : doubt - parsed) {
      const auto isLike = [&](size_t other) { return areAlike(*passes_[pass].target, *passes_[other].target); };
      if (llvm::none_of(settled, isLike)) return pass;
    }
  }
  return std::nullopt;
}

void ErrorBook::giveUp(const PassSet& passes, std::string reason, const Location& place, std::string identity) {
  if (passes.empty()) return;
  others_.push_back({passes_.command().file, std::move(reason), passes_.targetsOf(passes), place, std::move(identity)});
}

void ErrorBook::explain(Explainer explainer, const Location& place, std::string subject, const PassSet& passes) {
  if (passes.empty()) return;
  const TargetSet targets = passes_.targetsOf(passes);
  const auto [entry, isNew] = explained_.try_emplace({explainer, subject, {targets.begin(), targets.end()}});
  if (isNew) {
    entry->second = {explainer, passes_.command().file, place, std::move(subject), targets};
  } else {
    ++entry->second.count;
  }
}

void ErrorBook::finish(const PassSet& unparsed, Analysis& analysis) {
  analysis.unanalyzed = std::move(others_);
  for (auto& [error, shown, readers] : errors_) {
    error.entry.targets = passes_.targetsOf(shown | (readers & unparsed));
    analysis.errors.push_back(std::move(error));
  }
  for (Explained& entry : llvm::make_second_range(explained_)) analysis.explained.push_back(std::move(entry));
  analysis.laterErrors = std::move(laterErrors_);
}

}  // namespace cuvet
