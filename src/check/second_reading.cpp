#include "check/second_reading.h"

namespace cuvet {
namespace {

template <class Predicate>
TargetSet targetsWhere(const Project& project, Predicate predicate) {
  TargetSet chosen;
  for (const auto [index, target] : llvm::enumerate(project.targets)) {
    if (predicate(target)) chosen.insert(index);
  }
  return chosen;
}

template <class Entry>
void dropTargets(std::vector<Entry>& entries, const TargetSet& dropped) {
  for (Entry& entry : entries) entry.targets -= dropped;
  llvm::erase_if(entries, [](const Entry& entry) { return entry.targets.empty(); });
}

/// Gives `nearer` targets the entries of the second reading, and the others those of the first.
template <class Entry>
void takeFromNearer(std::vector<Entry>& first, std::vector<Entry> second, const TargetSet& nearer,
                    const TargetSet& all) {
  dropTargets(first, nearer);
  dropTargets(second, all - nearer);
  llvm::append_range(first, second);
}

/// The errors that only the first reading has are now reported, or follow from one that is.
void closeErrors(Analysis& first, const Analysis& second, const TargetSet& targets) {
  std::set<std::pair<Location, StringRef>> inBoth;
  for (const Unanalyzed& entry : second.unanalyzed) inBoth.emplace(entry.place, entry.what());
  for (Unanalyzed& entry : first.unanalyzed) {
    if (!entry.isParseError || !entry.targets.intersects(targets) || inBoth.contains({entry.place, entry.what()}))
      continue;
    first.explained.push_back({Explainer::Rule, entry.file, entry.place, entry.reason, entry.targets & targets});
    entry.targets -= targets;
  }
}

class Merger {
 public:
  Merger(const Project& project, Version first, Version second)
      : first_(first), second_(second), all_(TargetSet::below(project.targets.size())) {
    nearerSecond_ = targetsWhere(project, [&](const Target& target) {
      // HIP's interfaces are those of older releases.
      const int major = target.cuda.value_or(Version()).major;
      return std::abs(major - second.major) < std::abs(major - first.major);
    });
    likeFirst_ = targetsWhere(project, [&](const Target& target) {
      return target.cuda && target.compiler != Compiler::Dpcpp &&
             (second < first ? *target.cuda >= first : *target.cuda <= first) && target.cuda->major == first.major;
    });
  }

  void merge(Analysis& first, Analysis second) const {
    for (Finding& refusal : first.refusals) {
      const auto isThere = [&](const Finding& other) {
        return other.location.file == refusal.location.file && other.location.line == refusal.location.line;
      };
      if (llvm::any_of(second.refusals, isThere) || refusal.targets.isSubsetOf(unreadTargets(second))) continue;
      refusal.targets &= likeFirst_;
      refusal.message =
          fmt("CUDA {0} accepts this and {1} does not: {2}", second_.str(), first_.str(), refusal.message);
      closeErrors(first, second, refusal.targets);
      first.findings.push_back(std::move(refusal));
    }
    for (const Unanalyzed& entry : first.unanalyzed) {
      if (entry.targets.intersects(nearerSecond_))
        first.explained.push_back(
            {Explainer::OtherToolkit, entry.file, entry.place, entry.reason, entry.targets & nearerSecond_});
    }
    takeFromNearer(first.findings, std::move(second.findings), nearerSecond_, all_);
    takeFromNearer(first.unanalyzed, std::move(second.unanalyzed), nearerSecond_, all_);
    dropTargets(second.explained, all_ - nearerSecond_);
    llvm::append_range(first.explained, second.explained);
    llvm::append_range(first.parses, second.parses);
  }

 private:
  static TargetSet unreadTargets(const Analysis& analysis) {
    TargetSet unread;
    for (const Unanalyzed& entry : analysis.unanalyzed) unread |= entry.targets;
    return unread;
  }

  Version first_;
  Version second_;
  TargetSet all_;
  TargetSet nearerSecond_;
  /// The first release, and those of its major that lie further still from the second.
  TargetSet likeFirst_;
};

}  // namespace

Error readAgain(Project& project, Version first, Scheduler& second, Purpose purpose, std::vector<UnitResult>& results) {
  std::vector<const Unit*> units;
  std::vector<Analysis*> analyses;
  for (UnitResult& result : results) {
    if (result.analysis.refusals.empty()) continue;
    units.push_back(result.unit);
    analyses.push_back(&result.analysis);
  }
  auto again = second.analyse(project, units, purpose);
  if (!again) return again.takeError();
  const Merger merger(project, first, second.toolkit().version);
  for (auto [analysis, result] : llvm::zip(analyses, *again)) merger.merge(*analysis, std::move(result.analysis));
  return Error::success();
}

}  // namespace cuvet
