#pragma once

#include <llvm/ADT/StringSet.h>

#include "jobs/prune/formula.h"
#include "jobs/prune/readers.h"
#include "jobs/prune/support.h"
#include "source/source_file.h"

namespace cuvet::prune {

/// A source file with the nesting of its conditionals.
struct Outline {
  static constexpr unsigned kNone = UINT_MAX;

  explicit Outline(const SourceFile& source);

  const SourceFile& source;
  /// For each directive, the arm that it stands in. An #elif, #else or #endif stands where its #if does.
  std::vector<unsigned> parent;
  /// For each arm, the arm before it in its conditional.
  std::vector<unsigned> previous;
  /// For each directive, how many before it can change a macro.
  std::vector<unsigned> epoch;
  size_t depth = 0;
  /// By macro, its #defines and #undefs, and the first condition that names it.
  llvm::StringMap<std::vector<unsigned>> bindings;
  llvm::StringMap<unsigned> firstTest;
  std::vector<unsigned> includes;

  const Directive& operator[](unsigned index) const { return source.directives[index]; }
  unsigned size() const { return source.directives.size(); }
  bool isIncludeGuard(unsigned arm) const { return arm == 0 && !source.guard.empty(); }
  /// The arm that holds the code after the first `count` directives.
  unsigned armAfter(unsigned count) const;
};

/// One directive of one file.
struct Site {
  const Outline* file = nullptr;
  unsigned index = 0;

  const Directive& directive() const { return (*file)[index]; }
  auto operator<=>(const Site&) const = default;
};

/// The directives of a project's sources, as `files` has them. Only the few files that matter are lexed.
class Tree {
 public:
  Tree(const Inventory& inventory, const OtherReaders& readers, const Support& support, SourceFiles& files);

  /// Null if it cannot be read; `problems` then says why.
  const Outline* outline(const std::string& path);
  /// The files whose conditions may depend on a toolchain's version.
  const std::set<std::string>& versionedFiles() const { return versionedFiles_; }
  /// Whether it is a version macro, or one of the project's that is defined from one or behind one.
  bool isVersioned(StringRef name) const { return versioned_.contains(name); }
  bool isVersioned(ArrayRef<Token> tokens) const;
  /// Every #define and #undef of the name.
  const std::vector<Site>& bindings(StringRef name);
  /// Whether it is defined or undefined in a way that `bindings` cannot show: by `pop_macro`, in a file that cannot be
  /// lexed, or in a string for NVRTC.
  bool isBoundUnseen(StringRef name);
  /// The sources that an #include may mean.
  std::vector<unsigned> candidates(Site include) const;
  /// The project's file that an #include names, if there is no doubt which.
  const Outline* included(Site include);
  /// The #includes of `file` that are wanted or may lead to one that is. `goal` names `isWanted`, for remembering.
  const std::vector<Site>& includesLeadingTo(const Outline& file, const std::string& goal,
                                             llvm::function_ref<bool(Site)> isWanted, unsigned depth = 0);
  unsigned indexOf(const Outline& file) const { return inventory.indexOf(file.source.path); }
  /// Whether one compilation may read both.
  bool mayMeet(const Outline& file, const Outline& other) const;
  /// Whether an #include above `site` may lead to another file, `other`.
  bool mayIncludeBefore(Site site, const Outline& other);
  const Formula& formula(Site arm);
  /// Whether the macro is tested before it is defined, as by the `#ifndef` that invites the user to give it a value.
  bool isOverridable(StringRef name);

  const Inventory& inventory;
  const OtherReaders& readers;
  std::map<std::string, std::string> problems;

 private:
  void spreadVersioning(const Support& support);
  bool maySpillOver(StringRef name);

  SourceFiles& files_;
  llvm::StringSet<> boundUnseen_;
  llvm::StringSet<> versioned_;
  std::set<std::string> versionedFiles_;
  llvm::StringMap<std::unique_ptr<Outline>> outlines_;
  llvm::StringMap<std::vector<Site>> bindings_;
  /// By the last #include that counts.
  std::map<Site, SourceSet> reach_;
  llvm::StringMap<bool> overridable_;
  llvm::StringMap<bool> spilling_;
  std::map<Site, const Outline*> included_;
  std::map<std::pair<const Outline*, std::string>, std::vector<Site>> leading_;
  std::map<Site, std::pair<std::vector<Token>, Formula>> formulas_;
};

}  // namespace cuvet::prune
