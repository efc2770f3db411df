#include "jobs/prune/support.h"

#include "facts/libraries.h"

namespace cuvet::prune {
namespace {

void addRange(std::vector<VersionSpan>& spans, const VersionRange& range) {
  const Version first = range.first.value_or(Version());
  const int lastMajor = range.last ? range.last->major : VersionSpan::kLastMajor;
  const int lastMinor = range.last && range.last->parts > 1 ? range.last->minor : VersionSpan::kLastMinor;
  if (first.major == lastMajor) return appendUnique(spans, VersionSpan{first.major, lastMajor, first.minor, lastMinor});
  appendUnique(spans, VersionSpan{first.major, first.major, first.minor});
  if (first.major + 1 < lastMajor) appendUnique(spans, VersionSpan{first.major + 1, lastMajor - 1});
  appendUnique(spans, VersionSpan{lastMajor, lastMajor, 0, lastMinor});
}

VersionRange rangeOf(const TargetPattern& pattern, StringRef part) {
  return pattern.find(part) != nullptr ? pattern.find(part)->versions : VersionRange();
}

int oldestArchOf(const TargetPattern& pattern) {
  const TargetPattern::Part* sm = pattern.find("sm");
  if (sm == nullptr) return 0;
  int oldest = INT_MAX;
  for (const StringRef text : splitOn(sm->argument, ','))
    oldest = std::min(oldest, Arch::parse(text).value_or(Arch()).number);
  return oldest;
}

}  // namespace

Expected<Support> Support::of(ArrayRef<std::string> patterns, const OwnLibraries& own) {
  Support support;
  std::optional<int> oldestArch;
  std::vector<TargetPattern> parsed;
  for (const std::string& text : patterns) {
    auto pattern = TargetPattern::parse(text, own);
    if (!pattern) return pattern.takeError();
    parsed.push_back(*pattern);
    const Compiler compiler = pattern->compiler();
    const VersionRange& own = pattern->parts.front().versions;
    support.namesNvcc |= compiler == Compiler::Nvcc;
    support.namesClangCuda |= compiler == Compiler::Clang;
    support.namesHip |= compiler == Compiler::Hip;
    support.namesSycl |= compiler == Compiler::Dpcpp;
    if (compiler == Compiler::Hip) {
      addRange(support.hip, own);
    } else {
      addRange(support.cuda, compiler == Compiler::Nvcc ? own : rangeOf(*pattern, "cuda"));
      oldestArch = std::min(oldestArch.value_or(INT_MAX), oldestArchOf(*pattern));
    }
    if (compiler != Compiler::Nvcc) addRange(support.clang, compiler == Compiler::Clang ? own : VersionRange());
    if (pattern->find("msvc") != nullptr || pattern->find("windows") != nullptr) {
      addRange(support.msvc, rangeOf(*pattern, "msvc"));
    } else if (pattern->find("clang") != nullptr) {
      addRange(support.clang, rangeOf(*pattern, "clang"));
    } else if (compiler == Compiler::Nvcc || pattern->find("gcc") != nullptr) {
      addRange(support.gcc, rangeOf(*pattern, "gcc"));
    }
  }
  for (const Library& library : knownLibraries()) {
    if (llvm::none_of(parsed, [&](const TargetPattern& pattern) { return pattern.find(library.name) != nullptr; }))
      continue;
    for (const TargetPattern& pattern : parsed)
      addRange(support.libraries[library.name], rangeOf(pattern, library.name));
  }
  support.oldestArch = oldestArch.value_or(0);
  for (auto* spans : {&support.cuda, &support.gcc, &support.clang, &support.msvc, &support.hip}) {
    if (spans->empty()) spans->emplace_back();
  }
  return support;
}

}  // namespace cuvet::prune
