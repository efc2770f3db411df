#include "facts/target_names.h"

#include "facts/libraries.h"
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

using Alike = llvm::function_ref<bool(size_t, size_t)>;
using NamedRun = std::pair<std::string, TargetSet>;

/// The target's name between its compiler and the version of a library that ends it; empty if none does.
StringRef stemOf(const Target& target) {
  if (target.libraries.empty()) return {};
  const LibraryPart& last = target.libraries.back();
  const std::string version = last.version.str();
  return tailOf(target).ends_with(last.name + "@" + version) ? tailOf(target).drop_back(version.size()) : "";
}

NamedRun nameLibraryRun(const TargetSet& run, ArrayRef<Target> targets) {
  std::set<Version> compilers;
  std::set<Version> libraries;
  for (const size_t index : run) {
    compilers.insert(targets[index].version);
    libraries.insert(targets[index].libraries.back().version);
  }
  const auto range = [](const std::set<Version>& versions) {
    return versions.begin()->str() + (versions.size() > 1 ? ".." + versions.rbegin()->str() : "");
  };
  const Target& first = targets[run.first()];
  return {fmt("{0}@{1}{2}{3}", spelling(first.compiler), range(compilers), stemOf(first), range(libraries)), run};
}

/// Takes from `set` the runs of a library's versions: each with all the releases that go with it, or with one release.
std::vector<NamedRun> takeLibraryRuns(TargetSet& set, ArrayRef<Target> targets, Alike alike, bool byRelease) {
  std::map<std::tuple<Compiler, StringRef, Version>, std::map<Version, TargetSet>> lines;
  for (const auto [index, target] : llvm::enumerate(targets)) {
    if (!stemOf(target).empty())
      lines[{target.compiler, stemOf(target), byRelease ? target.version : Version()}][target.libraries.back().version]
          .insert(index);
  }
  std::vector<TargetSet> runs;
  for (const auto& line : llvm::make_second_range(lines)) {
    std::optional<Version> previous;
    for (const auto& [version, block] : line) {
      const auto isSkipped = [&](Version known) { return previous < known && known < version; };
      const bool continuesRun =
          previous && llvm::none_of(libraryVersions(targets[block.first()].libraries.back().name), isSkipped);
      const bool isWhole = line.size() > 1 && block.isSubsetOf(set) &&
                           llvm::all_of(block, [&](size_t index) { return alike(block.first(), index); });
      if (isWhole && (!continuesRun || !alike(runs.back().first(), block.first()))) runs.emplace_back();
      if (isWhole) runs.back() |= block;
      previous = isWhole ? std::optional(version) : std::nullopt;
    }
  }
  std::vector<NamedRun> named;
  for (const TargetSet& run : runs) {
    if (run.size() == 1) continue;
    set -= run;
    named.push_back(nameLibraryRun(run, targets));
  }
  return named;
}

/// "torch 2.6+", if the versions of one library tell these targets from the others.
std::optional<std::string> describeByLibrary(const TargetSet& set, ArrayRef<Target> targets) {
  for (const LibraryPart& part : targets[set.first()].libraries) {
    std::vector<Version> versions;
    for (const size_t index : set) {
      if (const LibraryPart* own = targets[index].library(part.name)) versions.push_back(own->version);
    }
    const TargetSet same = where(targets, [&](const Target& target) {
      const LibraryPart* own = target.library(part.name);
      return own != nullptr && llvm::is_contained(versions, own->version);
    });
    if (same == set && !stemOf(targets[set.first()]).empty())
      return part.name + " " + describeVersions(versions, libraryVersions(part.name));
  }
  return std::nullopt;
}

}  // namespace

StringRef tailOf(const Target& target) {
  return StringRef(target.name).drop_until([](char c) { return c == '+'; });
}

std::vector<std::pair<std::string, TargetSet>> targetRuns(const TargetSet& set, ArrayRef<Target> targets,
                                                          llvm::function_ref<bool(size_t, size_t)> alike) {
  TargetSet rest = set;
  std::vector<NamedRun> named = takeLibraryRuns(rest, targets, alike, /*byRelease=*/false);
  llvm::append_range(named, takeLibraryRuns(rest, targets, alike, /*byRelease=*/true));
  std::vector<std::vector<size_t>> runs;
  for (const size_t index : rest) {
    const auto run = llvm::find_if(runs, [&](const auto& members) {
      return continues(targets[members.back()], targets[index]) && alike(members.back(), index);
    });
    if (run == runs.end()) {
      runs.push_back({index});
    } else {
      run->push_back(index);
    }
  }

  for (const std::vector<size_t>& run : runs) {
    const Target& first = targets[run.front()];
    named.emplace_back(run.size() == 1 ? first.name
                                       : fmt("{0}@{1}..{2}{3}", spelling(first.compiler), first.version.str(),
                                             targets[run.back()].version.str(), tailOf(first)),
                       TargetSet());
    for (const size_t index : run) named.back().second.insert(index);
  }
  const auto order = [&](const NamedRun& run) {
    const Target& first = targets[run.second.first()];
    return stemOf(first).empty() ? std::tuple(0, StringRef(), Version(), run.second.first())
                                 : std::tuple(1, stemOf(first), first.libraries.back().version, run.second.first());
  };
  std::ranges::stable_sort(named, {}, order);
  return named;
}

std::string describeTargets(const TargetSet& set, ArrayRef<Target> targets) {
  if (set.size() > 1) {
    if (set.size() == targets.size()) return "all targets";
    if (auto byLibrary = describeByLibrary(set, targets)) return *byLibrary;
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
