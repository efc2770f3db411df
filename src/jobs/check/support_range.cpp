#include "jobs/check/support_range.h"

#include "facts/libraries.h"
#include "facts/limits.h"
#include "facts/targets.h"
#include "jobs/check/check.h"

namespace cuvet {
namespace {

struct Line {
  std::string title;
  Strings patterns;
  std::string (*versionOf)(const Target&) = [](const Target& target) { return target.version.str(); };
};

SupportRange::Obstacle obstacleAt(const Line& line, const Results& results, size_t target) {
  SupportRange::Obstacle obstacle{line.versionOf(results.targets[target]), results.targets[target].name};
  llvm::copy_if(results.findings, std::back_inserter(obstacle.errors),
                [&](const Finding& one) { return one.severity == Severity::Error && one.targets.contains(target); });
  const auto unknown =
      llvm::find_if(results.unanalyzed, [&](const Unanalyzed& one) { return one.targets.contains(target); });
  if (obstacle.errors.empty() && unknown != results.unanalyzed.end()) obstacle.unknown = unknown->reason;
  return obstacle;
}

SupportRange rangeAlong(const Line& line, const Results& results, const OwnLibraries& libraries) {
  std::vector<size_t> members;
  for (const Target& target : llvm::cantFail(expandTargets(line.patterns, libraries)))
    members.push_back(llvm::find_if(results.targets, [&](const Target& one) { return one.name == target.name; }) -
                      results.targets.begin());
  size_t begin = 0;
  size_t end = 0;
  for (size_t start = 0, next = 0; next < members.size(); ++next) {
    if (results.verdict(members[next]) != Verdict::Ok) start = next + 1;
    if (next + 1 > start && next + 1 - start >= end - begin) {
      begin = start;
      end = next + 1;
    }
  }
  SupportRange range{line.title};
  for (size_t index = begin; index < end; ++index)
    range.versions.push_back(line.versionOf(results.targets[members[index]]));
  // With no range at all, the target nearest to building is the one to work on.
  if (begin == end)
    end = llvm::min_element(members, [&](size_t a, size_t b) { return results.errorsOn(a) < results.errorsOn(b); }) -
          members.begin();
  if (begin > 0) range.older = obstacleAt(line, results, members[begin - 1]);
  if (end < members.size()) range.newer = obstacleAt(line, results, members[end]);
  return range;
}

Error measure(const std::vector<Line>& lines, Selection selection, const RunOptions& options,
              std::vector<SupportRange>& ranges) {
  selection.targets.clear();
  for (const Line& line : lines) llvm::append_range(selection.targets, line.patterns);
  auto project = loadProject(selection);
  auto results = project ? checkProject(*project, options) : project.takeError();
  if (!results) return results.takeError();
  for (const Line& line : lines) ranges.push_back(rangeAlong(line, *results, project->settings.libraries));
  return Error::success();
}

/// Each version of torch with the newest CUDA release that it was built for, if the project's default targets have
/// torch.
Expected<std::optional<Line>> torchLineFor(const Selection& selection) {
  auto project = loadProject(selection);
  if (!project) return project.takeError();
  if (llvm::none_of(project->units, [](const Unit& unit) { return unit.command.hasLibrary("torch"); }))
    return std::nullopt;
  Line line{
      "PyTorch, with its newest CUDA", {}, [](const Target& target) { return target.library("torch")->version.str(); }};
  for (const Library::Release& release : findLibrary("torch")->releases) {
    if (cudaFacts().knows(release.cuda.back()))
      line.patterns.push_back(fmt("nvcc@{0}+gcc+torch@{1}", release.cuda.back().str(), release.version.str()));
  }
  return line;
}

/// Compilers and architectures are judged on releases that build, so that only their own faults show.
std::vector<Line> linesWithin(const Strings& releases) {
  const Version newest = Version::parse(releases.back()).value_or(Version());
  Line archs{"GPU architectures", {}, [](const Target& target) { return "sm_" + target.archs.front().str(); }};
  std::map<Arch, std::string> releaseFor;
  for (const std::string& release : releases) {
    for (const Arch arch : limitsOf(Version::parse(release).value_or(Version())).archs) {
      if (arch.suffix == 0) releaseFor[arch] = release;
    }
  }
  for (const auto& [arch, release] : releaseFor)
    archs.patterns.push_back(fmt("nvcc@{0}+gcc+sm@{1}", release, arch.str()));
  Line clangs{"Clang as the CUDA compiler"};
  for (int clang = 17; clang <= 22; ++clang)
    clangs.patterns.push_back(fmt("clang@{0}+cuda@{1}", clang, std::min(newest, newestToolkitForClang({clang})).str()));
  const Line gccs{"GCC with CUDA " + newest.str(),
                  {fmt("nvcc@{0}+gcc@8..{1}", newest.str(), limitsOf(newest).gcc.last.value_or(Version{15}).major)},
                  [](const Target& target) { return target.hostVersion.str(); }};
  return {gccs, clangs, archs};
}

}  // namespace

Expected<std::vector<SupportRange>> findSupportRanges(const Selection& selection, const RunOptions& options) {
  std::vector<Line> lines;
  for (const std::string& pattern : selection.targets)
    lines.push_back({pattern, {pattern}, [](const Target& target) { return target.name; }});
  std::vector<SupportRange> ranges;
  auto torch = lines.empty() ? torchLineFor(selection) : std::nullopt;
  if (!torch) return torch.takeError();
  // An extension is built with the toolchain of its torch, so the other lines say little of it.
  if (const std::optional<Line>& line = *torch) {
    if (Error error = measure({*line}, selection, options, ranges)) return error;
    return ranges;
  }
  if (lines.empty())
    lines = {{"CUDA with GCC", {defaultTargets()[0]}},
             {"CUDA with MSVC (from reports; not run)", {defaultTargets()[1]}}};
  if (Error error = measure(lines, selection, options, ranges)) return error;
  if (!selection.targets.empty() || ranges.front().versions.empty()) return ranges;
  if (Error error = measure(linesWithin(ranges.front().versions), selection, options, ranges)) return error;
  return ranges;
}

}  // namespace cuvet
