#pragma once

#include <climits>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "model/release_set.h"
#include "model/version.h"

namespace cuvet {

/// A line of a table in data/: tab-separated fields, then the releases of which it is true.
struct Row {
  std::vector<StringRef> fields;
  ReleaseSet releases;
};

/// One way in which a release declares a name. docs/facts.md describes the fields.
struct Declaration {
  StringRef name;
  /// function, type, namespace, variable, enumerator, field or macro.
  StringRef kind;
  /// A function's parameter types, or a version macro's value.
  StringRef detail;
  /// The headers that declare it. Members have none.
  std::vector<StringRef> files;
  ReleaseSet releases;
  bool host = false;
  bool device = false;
  bool deprecated = false;
  /// A function with a body.
  bool defined = false;
  /// A class whose members are all listed.
  bool closed = false;
  /// Needs C++20 or a macro that enables experimental features.
  bool optIn = false;
  bool devicePassOnly = false;
  /// Declared in a device pass when minArch <= architecture < endArch.
  int minArch = 0;
  int endArch = INT_MAX;
  /// Macros that hide it.
  std::vector<StringRef> unless;

  bool isFunction() const { return kind == "function"; }
};

/// The generated facts about one line of releases: CUDA toolkits, or libstdc++ by GCC version.
/// Tables are sorted text that is searched in place, so that nothing is loaded at start-up.
class Family {
 public:
  explicit Family(std::string folder);

  const std::vector<Version>& releases() const { return releases_; }
  ReleaseSet all() const { return ReleaseSet::below(releases_.size()); }
  /// The release alone, or nothing if it has no facts.
  ReleaseSet exactly(Version release) const;
  bool knows(Version release) const { return !exactly(release).empty(); }
  /// The release alone, or else its nearest neighbours among `known`.
  ReleaseSet around(Version release, ReleaseSet known) const;
  ReleaseSet around(Version release) const { return around(release, all()); }
  std::vector<Version> versionsOf(ReleaseSet set) const;
  /// From and to the last column's form, such as "11.8-12.2,13.0+".
  static ReleaseSet parse(StringRef text, ArrayRef<Version> releases);
  static std::string spell(ReleaseSet set, ArrayRef<Version> releases);

  static std::vector<Version> parseReleases(StringRef lines);

  std::vector<Row> rows(StringRef table, StringRef key) const;
  std::vector<Row> rowsStartingWith(StringRef table, StringRef prefix) const;

  const std::vector<Declaration>& declarations(StringRef name) const;
  /// The releases that declare `name` in any way.
  ReleaseSet releasesWith(StringRef name) const;
  bool declares(StringRef name) const { return !declarations(name).empty(); }
  Strings allNames() const;

  /// The releases that ship this file.
  ReleaseSet releasesWithHeader(StringRef header) const;
  bool hasHeader(StringRef header) const { return !releasesWithHeader(header).empty(); }
  bool isPublicHeader(StringRef header) const;
  struct Edge {
    StringRef file;
    ReleaseSet releases;
    bool optIn;
  };
  /// What the file itself includes. A header outside this family stands in angle brackets.
  const std::vector<Edge>& includesOf(StringRef file) const;
  /// Every file that including `header` brings in, with the releases in which it does.
  const llvm::StringMap<ReleaseSet>& reach(StringRef header, bool optIn) const;
  /// The part of that which lies outside this family, such as <cfloat> for a toolkit header.
  const std::vector<std::pair<std::string, ReleaseSet>>& outsideHeaders(StringRef header, bool optIn) const;
  /// The public header to include for `declarations`, chosen to work in as many of `wanted` as can be.
  std::optional<std::string> supplier(ArrayRef<Declaration> declarations, ReleaseSet wanted) const;
  /// Whether the headers change with this macro's being defined before them.
  bool isConfigurationMacro(StringRef name) const { return !rows("switches", name).empty(); }

 private:
  std::string folder_;
  std::vector<Version> releases_;
  mutable llvm::StringMap<std::vector<Declaration>> declarations_;
  mutable llvm::StringMap<std::vector<Edge>> edges_;
  mutable llvm::StringMap<llvm::StringMap<ReleaseSet>> reach_;
  mutable llvm::StringMap<std::vector<std::pair<std::string, ReleaseSet>>> outside_;
};

const Family& cudaFacts();
const Family& libstdcxxFacts();
/// The C runtime and SDK headers of Windows, as MinGW-w64 has them.
const Family& mingwFacts();
/// Microsoft's STL, by the version of MSVC.
const Family& msvcLibraryFacts();
/// Only the tables `counterparts`, `calls`, `headers` and `identifiers`.
const Family& hipFacts();
/// Only the table `undeclared`.
const Family& clangFacts();

/// Whether it is a header of the C library on Linux that Windows lacks, such as unistd.h.
bool isPosixOnlyHeader(StringRef name);

/// Macros that make a toolkit declare experimental names.
ArrayRef<StringRef> optInMacros();

}  // namespace cuvet
