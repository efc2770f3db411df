#include "report/grouping.h"

#include <map>

#include <llvm/ADT/MapVector.h>

namespace cuvet {
namespace {

/// Less is worse.
auto rankOf(ArrayRef<FindingGroup> groups) {
  TargetSet targets;
  ptrdiff_t places = 0;
  for (const FindingGroup& group : groups) {
    targets |= group.front()->targets;
    places += std::ssize(group);
  }
  return std::tuple(groups.front().front()->severity, -static_cast<ptrdiff_t>(targets.size()), -places);
}

bool isWorse(ArrayRef<FindingGroup> a, ArrayRef<FindingGroup> b) { return rankOf(a) < rankOf(b); }

}  // namespace

std::vector<std::vector<FindingGroup>> groupByCause(ArrayRef<Finding> findings) {
  llvm::MapVector<std::pair<Severity, StringRef>, std::vector<FindingGroup>> byRule;
  std::map<std::tuple<Severity, StringRef, StringRef, std::optional<FlagFault>, std::vector<size_t>>, size_t> positions;
  for (const Finding& finding : findings) {
    std::vector<FindingGroup>& groups = byRule[{finding.severity, finding.rule}];
    const std::optional<FlagFault> flag = finding.location.line == 0 ? std::nullopt : finding.flag;
    const StringRef message = flag ? StringRef() : finding.message;
    const auto [entry, isNew] = positions.try_emplace(
        {finding.severity, finding.rule, message, flag, {finding.targets.begin(), finding.targets.end()}},
        groups.size());
    if (isNew) groups.emplace_back();
    groups[entry->second].push_back(&finding);
  }
  std::vector<std::vector<FindingGroup>> rules;
  for (std::vector<FindingGroup>& groups : llvm::make_second_range(byRule)) {
    llvm::stable_sort(groups, isWorse);
    rules.push_back(std::move(groups));
  }
  llvm::stable_sort(rules, isWorse);
  return rules;
}

}  // namespace cuvet
