#pragma once

#include <string>
#include <vector>

#include "model/finding.h"
#include "model/target.h"

namespace cuvet {

/// One fault, as knowledge/<family>/<name>.toml describes it.
struct KnowledgeEntry {
  /// A message by which `explain` recognises the fault in a log.
  struct Signature {
    /// RE2, matched against one diagnostic.
    std::string pattern;
    /// RE2 that must match somewhere in the log too.
    std::string context;
    /// What the log's environment must not contradict, as "cuda=12.9 os=windows".
    std::string when;
    int weight = 0;
  };

  /// A combination that is known to fail, for faults that lie in a compiler or library and not in the project's code.
  struct Trigger {
    std::vector<TargetPattern> targets;
    /// One of these must be included, directly or not. With none, every file fails.
    Strings headers;
    VersionRange standards;
    bool needsExplicitStandard = false;
    /// A macro that must be defined, and one that no flag may define.
    std::string defined;
    std::string undefined;
    /// The flag of MSVC's that cures it, without its slash.
    std::string unlessFlag;
    /// Which sources it concerns: "cuda", "host" or "all".
    std::string files;
    bool isWarning = false;
    std::string message;
    /// The fault lies in each use of these toolkit names, not in an #include.
    Strings names;
    /// With `names`: only calls that have an argument of this class, and only below this architecture.
    std::string argument;
    int belowArch = 0;
  };

  std::string name;
  std::string family;
  std::string summary;
  std::string why;
  std::string targets;
  std::string help;
  Evidence evidence = Evidence::Derived;
  std::string before;
  std::string after;
  Strings sources;
  std::vector<Signature> signatures;
  std::vector<Trigger> triggers;
  /// Whether only a link shows the fault.
  bool needsLinker = false;
  /// Whether only cl.exe or Microsoft's own headers show it.
  bool needsMsvc = false;
  /// Whether ROCm's or DPC++'s own compiler shows it where the front end of cuvet's Clang does not.
  bool needsOwnCompiler = false;
};

/// Sorted by name.
const std::vector<KnowledgeEntry>& knowledgeEntries();
const KnowledgeEntry* findKnowledge(StringRef name);
/// Fails with a suggestion.
Expected<const KnowledgeEntry&> knowledgeNamed(StringRef name);

/// A selector is a rule's name or its family's.
Error checkRuleSelector(StringRef selector);
bool selectorMatches(StringRef selector, StringRef rule);

}  // namespace cuvet
