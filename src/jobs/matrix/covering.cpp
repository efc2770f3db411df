#include "jobs/matrix/covering.h"

#include "guards/classes.h"
#include "parse/dialect.h"

namespace cuvet {
namespace {

TargetSet hittingSet(const std::vector<TargetSet>& needs, size_t count) {
  TargetSet chosen;
  const auto isMet = [](const TargetSet& need, const TargetSet& by) { return need.empty() || need.intersects(by); };
  while (!llvm::all_of(needs, [&](const TargetSet& need) { return isMet(need, chosen); })) {
    const auto gain = [&](size_t target) {
      return llvm::count_if(needs,
                            [&](const TargetSet& need) { return !isMet(need, chosen) && need.contains(target); });
    };
    size_t best = 0;
    for (size_t target = 0; target < count; ++target) best = gain(target) >= gain(best) ? target : best;
    chosen.insert(best);
  }
  // A later choice may have made an earlier one needless.
  for (const TargetSet candidates = chosen; const size_t target : candidates) {
    const TargetSet without = chosen - TargetSet::of(target);
    if (llvm::all_of(needs, [&](const TargetSet& need) { return isMet(need, without); })) chosen = without;
  }
  return chosen;
}

}  // namespace

Expected<TargetSet> coveringTargets(Project& project, const Results& predicted) {
  auto system = systemIncludeFolders();
  if (!system) return system.takeError();
  const MachineHeaders machine{{}, *system};
  const TargetSet all = TargetSet::below(project.targets.size());
  std::vector<TargetSet> needs;
  for (const Unit& unit : project.units) {
    const auto traced = llvm::expectedToOptional(traceUnit(project, unit, machine));
    if (!traced || !concernsGpu(*(*traced)->trace)) continue;
    appendUnique(needs, unit.targets);
    for (const PassClasses classes(*(*traced)->trace); const PassSet& arm : classes.arms())
      appendUnique(needs, (*traced)->passes.targetsOf(arm));
  }
  for (const Finding& finding : predicted.findings) {
    appendUnique(needs, finding.targets);
    appendUnique(needs, all - finding.targets);
  }
  std::map<std::tuple<Compiler, Host, bool>, TargetSet> kinds;
  for (const auto [index, target] : llvm::enumerate(project.targets))
    kinds[{target.compiler, target.host, target.windows}].insert(index);
  llvm::append_range(needs, llvm::make_second_range(kinds));
  return hittingSet(needs, project.targets.size());
}

llvm::json::Value githubMatrix(const TargetSet& chosen, ArrayRef<Target> targets) {
  llvm::json::Array entries;
  for (const size_t index : chosen) {
    const Target& target = targets[index];
    entries.push_back(llvm::json::Object{{"target", target.name},
                                         {"os", target.windows ? "windows-latest" : "ubuntu-latest"},
                                         {"compiler", spelling(target.compiler)},
                                         {"version", target.version.str()},
                                         {"cuda", target.cuda ? target.cuda->str() : ""},
                                         {"host", spelling(target.host)},
                                         {"host_version", target.hostVersion.str()}});
  }
  return llvm::json::Object{{"include", std::move(entries)}};
}

}  // namespace cuvet
