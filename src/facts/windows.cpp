#include "facts/windows.h"

#include "facts/family.h"

namespace cuvet {

std::optional<WindowsName> windowsName(StringRef name) {
  const std::vector<Row> rows = mingwFacts().rows("identifiers", name);
  if (rows.empty()) return std::nullopt;
  const StringRef traits = rows.front().fields[1];
  return WindowsName{.isType = traits.contains("type"),
                     .isMacro = traits.contains("macro"),
                     .isMemberOnly = traits.contains("member"),
                     .needsSdkHeader = !traits.contains("runtime")};
}

bool isAbsentOnWindows(StringRef header) {
  if (libstdcxxFacts().isPublicHeader(header)) return isPosixOnlyHeader(header);
  return header == "cpuid.h" ||
         (startsWithAny(header, {"sys/", "linux/", "cxxabi.h", "x86intrin.h"}) && !mingwFacts().isPublicHeader(header));
}

ArrayRef<StringRef> windowsAnnotations() {
  static const std::vector<StringRef> kDefinitions = [] {
    std::vector<StringRef> definitions;
    for (const Row& row : mingwFacts().rowsStartingWith("annotations", "")) definitions.push_back(row.fields[1]);
    return definitions;
  }();
  return kDefinitions;
}

std::optional<StringRef> windowsAnnotation(StringRef name) {
  const std::vector<Row> rows = mingwFacts().rows("annotations", name);
  return rows.empty() ? std::nullopt : std::optional(rows.front().fields[1]);
}

}  // namespace cuvet
