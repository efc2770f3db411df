#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/Support/JSON.h>

#include "model/index_set.h"
#include "model/version.h"
#include "support/text.h"

namespace cuvet {

enum class Severity : uint8_t { Error, Warning, Note };
enum class Evidence : uint8_t { Compiled, Derived, Reported };

StringRef spelling(Severity severity);
StringRef spelling(Evidence evidence);

struct Location {
  /// Absolute.
  std::string file;
  /// From 1; 0 where the fault is in the flags and has no line.
  unsigned line = 0;
  /// In bytes, from 1.
  unsigned column = 0;
  unsigned length = 0;
  auto operator<=>(const Location&) const = default;
};

/// "src/a.cu:12:3", or the file alone where there is no line.
std::string describeLocation(const Location& location);

/// Offsets count bytes of the file's text as UTF-8 with no byte-order mark.
struct Edit {
  std::string file;
  unsigned offset = 0;
  unsigned length = 0;
  std::string text;
  auto operator<=>(const Edit&) const = default;
};

struct Fix {
  std::vector<Edit> edits;
  /// Why the program means the same afterwards. A fix that gives no reason is unsafe.
  std::string safeBecause;
  /// The library classes, as `factName` spells them, that the fix knowingly swaps for an equivalent.
  Strings replacedTypes;

  bool isSafe() const { return !safeBecause.empty(); }
  bool operator==(const Fix&) const = default;
};

/// A step on the way to a fault: an include, an instantiation or a macro.
struct Note {
  Location location;
  std::string text;
  /// Whether it is the macro definition in which the fault is spelt.
  bool isSpelling = false;
  auto operator<=>(const Note&) const = default;
};

/// What is wrong with a command's flags, where other flags would mend a fault.
struct FlagFault {
  enum class Kind : uint8_t { Refused, Architecture, Standard, Missing };

  Kind kind = Kind::Refused;
  /// The flag, or a value such as "80" or "c++17". For a missing flag, each word by which a build script may give it.
  Strings words;

  static FlagFault refused(std::string flag) { return {Kind::Refused, {std::move(flag)}}; }
  static FlagFault architecture(Arch arch) { return {Kind::Architecture, {arch.str()}}; }
  static FlagFault standard(int year) { return {Kind::Standard, {fmt("c++{0:D2}", year)}}; }
  static FlagFault missing(Strings words) { return {Kind::Missing, std::move(words)}; }

  bool isMissing() const { return kind == Kind::Missing; }
  auto operator<=>(const FlagFault&) const = default;
};

struct Finding {
  std::string rule;
  Severity severity = Severity::Error;
  Evidence evidence = Evidence::Derived;
  Location location;
  std::string message;
  std::string help;
  std::vector<Note> notes;
  std::optional<Fix> fix;
  TargetSet targets;
  /// Those on which a real compiler showed it.
  TargetSet confirmedOn;
  /// The source files whose compilation it breaks, each with the targets on which it does.
  std::vector<std::pair<std::string, TargetSet>> units;
  std::optional<FlagFault> flag;
  /// The header that a system lacks, if that is the fault.
  std::string header;

  /// Its place, and that of the macro definition which spells it.
  std::vector<Location> places() const;
};

/// Keeps `fix` only if `other` makes the same edits, since all uses of a template share its text. It stays safe only if
/// both are safe.
void reconcileFixes(std::optional<Fix>& fix, const std::optional<Fix>& other);

/// Sorts by place and joins findings that say the same thing there.
void mergeFindings(std::vector<Finding>& findings);

// The form in which workers and the cache hold these. It is not the published JSON.
llvm::json::Value toJSON(const Finding& finding);
bool fromJSON(const llvm::json::Value& value, Finding& finding, llvm::json::Path path);

}  // namespace cuvet
