#pragma once

#include "jobs/prune/folding.h"
#include "jobs/prune/presence.h"

namespace cuvet::prune {

/// A macro to delete, and what takes its place.
struct Retirement {
  std::string name;
  std::string replacement;

  /// From `OLD=NEW`.
  static Expected<Retirement> parse(StringRef text);
};

/// A token with the macro's name that a preprocessor may replace.
struct MacroUse {
  /// Its position among the file's tokens.
  size_t token = 0;
  /// Null in code.
  const Directive* directive = nullptr;
  /// Where it is replaced at the earliest.
  Place place;
  Presence presence = Presence::Unknown;
  /// Whether NEW needs a space to keep it from a neighbour.
  bool isSetApart = false;
};

struct RetiredFile {
  const Outline* file = nullptr;
  std::vector<Token> tokens;
  /// For each directive, whether it goes.
  std::vector<bool> gone;
  /// In order. Where the macro is not defined the name is something else's, and is not among them.
  std::vector<MacroUse> uses;
};

struct RetirementPlan {
  std::vector<RetiredFile> files;
  /// Those that have the name and cannot be lexed.
  Strings unreadable;
  /// The first place in each file where the name is something else's.
  std::vector<Location> namesakes;
  std::vector<Edit> edits;
  std::vector<PruneNote> notes;
};

/// The edits that delete the macro's definitions, with the guards that this leaves empty, and rewrite its uses.
/// `edited` are the files that no longer read as on disk.
RetirementPlan planRetirement(Tree& tree, const Retirement& macro, MacroPresence& presence, const Strings& edited);

/// The macros that `edited` has with a single definition, which is unconditional and at most one token, and that
/// `file` had behind conditions.
std::vector<Retirement> findTrivialMacros(Tree& tree, const Outline& file, const SourceFile& edited);

bool containsWord(StringRef text, StringRef word);

}  // namespace cuvet::prune
