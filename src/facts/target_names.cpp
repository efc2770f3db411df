#include "facts/target_names.h"

#include "facts/limits.h"
#include "facts/targets.h"

namespace cuvet {
namespace {

bool continues(const Target& earlier, const Target& later) {
  const auto between = [&](Version known) { return earlier.version < known && known < later.version; };
  return earlier.compiler == later.compiler && tailOf(earlier) == tailOf(later) && earlier.version < later.version &&
         llvm::none_of(knownVersions(spelling(earlier.compiler)), between);
}

TargetSet where(ArrayRef<Target> targets, llvm::function_ref<bool(const Target&)> predicate) {
  TargetSet set;
  for (const auto [index, target] : llvm::enumerate(targets)) {
    if (predicate(target)) set.insert(index);
  }
  return set;
}

}  // namespace

StringRef tailOf(const Target& target) {
  return StringRef(target.name).drop_until([](char c) { return c == '+'; });
}

std::vector<std::pair<std::string, TargetSet>> targetRuns(const TargetSet& set, ArrayRef<Target> targets,
                                                          llvm::function_ref<bool(size_t, size_t)> alike) {
  std::vector<std::vector<size_t>> runs;
  for (const size_t index : set) {
    const auto run = llvm::find_if(runs, [&](const auto& members) {
      return continues(targets[members.back()], targets[index]) && alike(members.back(), index);
    });
    if (run == runs.end()) {
      runs.push_back({index});
    } else {
      run->push_back(index);
    }
  }
  std::vector<std::pair<std::string, TargetSet>> named;
  for (const std::vector<size_t>& run : runs) {
    const Target& first = targets[run.front()];
    named.emplace_back(run.size() == 1 ? first.name
                                       : fmt("{0}@{1}..{2}{3}", spelling(first.compiler), first.version.str(),
                                             targets[run.back()].version.str(), tailOf(first)),
                       TargetSet());
    for (const size_t index : run) named.back().second.insert(index);
  }
  return named;
}

std::string describeTargets(const TargetSet& set, ArrayRef<Target> targets) {
  if (set.size() > 1) {
    if (set.size() == targets.size()) return "all targets";
    std::vector<Version> releases;
    for (const size_t index : set) releases.push_back(targets[index].cuda.value_or(Version()));
    const TargetSet sameReleases =
        where(targets, [&](const Target& target) { return target.cuda && llvm::is_contained(releases, *target.cuda); });
    std::string cuda = "CUDA " + describeVersions(releases, knownReleases());
    if (set == sameReleases) return cuda;
    const std::array<std::pair<const char*, TargetSet>, 4> kinds = {{
        {"MSVC", where(targets, [](const Target& target) { return target.isMsvc(); })},
        {"nvcc", where(targets, [](const Target& target) { return target.isNvcc(); })},
        {"GCC", where(targets, [](const Target& target) { return target.isNvcc() && target.host == Host::Gcc; })},
        {"Linux", where(targets, [](const Target& target) { return !target.windows; })},
    }};
    for (const auto& [name, members] : kinds) {
      if (set == members) return name;
      if (set == (members & sameReleases)) return fmt("{0} with {1}", cuda, name);
    }
  }
  return llvm::join(llvm::make_first_range(targetRuns(set, targets, [](size_t, size_t) { return true; })), ", ");
}

}  // namespace cuvet
