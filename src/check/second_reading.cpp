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
      dropTargets(first.unanalyzed, refusal.targets);
      first.findings.push_back(std::move(refusal));
    }
    dropTargets(first.findings, nearerSecond_);
    dropTargets(first.unanalyzed, nearerSecond_);
    dropTargets(second.findings, all_ - nearerSecond_);
    dropTargets(second.unanalyzed, all_ - nearerSecond_);
    llvm::append_range(first.findings, second.findings);
    llvm::append_range(first.unanalyzed, second.unanalyzed);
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

Error readAgain(Project& project, const ToolkitChoice& toolkits, const RunOptions& options,
                std::vector<UnitResult>& results) {
  std::vector<const Unit*> units;
  std::vector<Analysis*> analyses;
  for (UnitResult& result : results) {
    if (result.analysis.refusals.empty()) continue;
    units.push_back(result.unit);
    analyses.push_back(&result.analysis);
  }
  if (units.empty() || !toolkits.second) return Error::success();
  auto again = analyseUnits(project, units, *toolkits.second, options);
  if (!again) return again.takeError();
  const Merger merger(project, toolkits.first.version, toolkits.second->version);
  for (UnitResult& result : *again)
    merger.merge(*analyses[llvm::find(units, result.unit) - units.begin()], std::move(result.analysis));
  return Error::success();
}

}  // namespace cuvet
