#include "jobs/prune/build_tests.h"

#include <re2/re2.h>

#include "support/files.h"

namespace cuvet::prune {
namespace {

/// CMake's comparison for any version from `low` to `high`, if it is the same for all.
std::optional<bool> compare(StringRef test, Version low, Version high, Version bound) {
  if (test == "EQUAL") return bound < low || bound > high ? std::optional(false) : std::nullopt;
  const auto holds = [&](Version version) {
    return version == bound ? test.ends_with("EQUAL") : (version < bound) == test.starts_with("LESS");
  };
  return holds(low) == holds(high) ? std::optional(holds(low)) : std::nullopt;
}

}  // namespace

std::vector<PruneNote> findSettledBuildTests(const std::string& path, const Support& support) {
  static const RE2 kTest(
      R"re(((?:CMAKE_CUDA_COMPILER|CUDAToolkit|CUDA|NVCC)_VERSION(_MAJOR|_STRING)?\}?"?\s+(?:VERSION_)?((?:LESS|GREATER)(?:_EQUAL)?|EQUAL)\s+"?(\d+(?:\.\d+)*)"?))re",
      RE2::Latin1);
  std::vector<PruneNote> notes;
  if (!path.ends_with(".cmake") && !StringRef(path).ends_with_insensitive("CMakeLists.txt")) return notes;
  const std::string text = llvm::expectedToOptional(readText(path)).value_or("");
  re2::StringPiece rest(text);
  std::array<std::string, 4> groups;
  size_t counted = 0;
  unsigned line = 1;
  for (auto& [whole, part, test, number] = groups; RE2::FindAndConsume(&rest, kTest, &whole, &part, &test, &number);) {
    const StringRef before = StringRef(text).drop_back(rest.size());
    line += before.drop_front(counted).count('\n');
    counted = before.size();
    const auto bound = Version::parse(number);
    const bool enforcesFloor =
        StringRef(rest.data(), rest.size()).split('\n').second.split('\n').first.contains("FATAL_ERROR");
    if (!bound || enforcesFloor || before.rsplit('\n').second.contains('#')) continue;
    std::set<std::optional<bool>> values;
    for (const VersionSpan& span : support.cuda) {
      const bool isMajor = part == "_MAJOR";
      values.insert(compare(test, {span.firstMajor, isMajor ? 0 : span.firstMinor},
                            isMajor ? Version{span.lastMajor} : Version{span.lastMajor, span.lastMinor, 999}, *bound));
    }
    if (const std::optional<bool> value = *values.begin(); value && values.size() == 1)
      notes.push_back({{path, line, 1}, "build-test", fmt("`{0}` is always {1}; edit it by hand", whole, *value)});
  }
  return notes;
}

}  // namespace cuvet::prune
