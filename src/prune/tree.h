#pragma once

#include <deque>

#include <llvm/ADT/StringSet.h>

#include "guards/source_file.h"
#include "prune/formula.h"

namespace cuvet {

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

  const Directive& operator[](unsigned index) const { return source.directives[index]; }
  unsigned size() const { return source.directives.size(); }
  bool isIncludeGuard(unsigned arm) const { return arm == 0 && !source.guard.empty(); }
};

/// One directive of one file.
struct Site {
  const Outline* file = nullptr;
  unsigned index = 0;

  const Directive& directive() const { return (*file)[index]; }
  auto operator<=>(const Site&) const = default;
};

/// A project's sources, skimmed for their directives. Only the few that matter are lexed.
class Tree {
 public:
  Tree(const Strings& paths, SourceFiles& files);

  /// Null if it cannot be read; `problems` then says why.
  const Outline* outline(const std::string& path);
  /// The files whose conditions may depend on a toolchain's version.
  const std::set<std::string>& versionedFiles() const { return versionedFiles_; }
  /// Whether it is a version macro, or one of the project's that is defined from one or behind one.
  bool isVersioned(StringRef name) const { return versioned_.contains(name); }
  bool isVersioned(ArrayRef<Token> tokens) const;
  /// Every #define and #undef of the name.
  const std::vector<Site>& bindings(StringRef name);
  /// The project's file that an #include names, if there is no doubt which.
  const Outline* included(Site include);
  /// The #includes of `file` that are wanted or may lead to one that is. `goal` names `isWanted`, for remembering.
  const std::vector<Site>& includesLeadingTo(const Outline& file, const std::string& goal,
                                             llvm::function_ref<bool(Site)> isWanted, unsigned depth = 0);
  /// Whether no compiler but a GPU's reads the file.
  bool isDeviceOnly(const std::string& path, unsigned depth = 0);
  /// Whether a build script names it, and so may define it.
  bool buildMentions(StringRef word) const { return buildWords_.contains(word); }
  const Formula& formula(Site arm);
  /// Whether the macro is tested before it is defined, as by the `#ifndef` that invites the user to give it a value.
  bool isOverridable(StringRef name);

  Strings sources;
  Strings buildFiles;
  std::map<std::string, std::string> problems;

 private:
  void skim(const std::string& path, StringRef text);
  void spreadVersioning();

  SourceFiles& files_;
  llvm::StringMap<std::vector<unsigned>> testedIn_;
  llvm::StringMap<std::vector<unsigned>> boundIn_;
  llvm::StringMap<std::vector<unsigned>> includedIn_;
  llvm::StringMap<Strings> byFileName_;
  llvm::StringSet<> buildWords_;
  llvm::StringSet<> versioned_;
  std::set<std::string> versionedFiles_;
  llvm::StringMap<std::unique_ptr<Outline>> outlines_;
  llvm::StringMap<std::vector<Site>> bindings_;
  llvm::StringMap<bool> deviceOnly_;
  llvm::StringMap<bool> overridable_;
  std::map<Site, const Outline*> included_;
  std::map<std::pair<const Outline*, std::string>, std::vector<Site>> leading_;
  std::map<Site, std::pair<std::vector<Token>, Formula>> formulas_;
};

}  // namespace cuvet
