#include "jobs/check/targets_without_facts.h"

#include "facts/family.h"
#include "facts/limits.h"

namespace cuvet {
namespace {

struct Part {
  StringRef name;
  const Family& facts;
  /// The target's release of it, if it has one.
  std::optional<Version> (*releaseOf)(const Target&);
};

std::optional<Version> cudaOf(const Target& target) { return target.cuda; }

std::optional<Version> hipOf(const Target& target) {
  return target.compiler == Compiler::Hip ? std::optional(target.version) : std::nullopt;
}

std::optional<Version> clangOf(const Target& target) {
  return target.compiler == Compiler::Clang ? std::optional(target.version) : std::nullopt;
}

std::optional<Version> gccOf(const Target& target) {
  return target.host == Host::Gcc && target.hostVersionNamed ? std::optional(target.hostVersion) : std::nullopt;
}

}  // namespace

std::vector<Unanalyzed> targetsWithoutFacts(const Project& project) {
  std::vector<Unanalyzed> entries;
  for (const Part& part : {Part{"CUDA", cudaFacts(), cudaOf}, Part{"HIP", hipFacts(), hipOf},
                           Part{"Clang", clangFacts(), clangOf}, Part{"GCC", libstdcxxFacts(), gccOf}}) {
    TargetSet beyond;
    std::vector<Version> releases;
    for (const auto [index, target] : llvm::enumerate(project.targets)) {
      const auto release = part.releaseOf(target);
      if (!release || part.facts.knows(*release)) continue;
      beyond.insert(index);
      releases.push_back(*release);
    }
    if (beyond.empty()) continue;
    entries.push_back({project.settings.root,
                       fmt("there are no generated facts for {0} {1}, so only some faults can be seen", part.name,
                           describeVersions(releases, {})),
                       beyond});
  }
  return entries;
}

}  // namespace cuvet
