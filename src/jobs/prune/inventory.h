#pragma once

#include <deque>

#include "jobs/prune/build_scripts.h"
#include "jobs/prune/listing.h"
#include "model/index_set.h"
#include "source/condition.h"
#include "source/include_paths.h"

namespace cuvet::prune {

/// A file that a preprocessor reads: a source, a header, or a fragment of any name that one of them includes.
struct Source {
  /// Its real path.
  std::string path;
  /// The links to it.
  Strings aliases;
  std::string text;
  /// In a hidden folder, or found only through a link or an #include that leaves the project.
  bool isAside = false;
  /// Whether a macro gives the name of a file that it includes.
  bool hasComputedInclude = false;
  /// Positions of the sources that it may include, and that may include it.
  std::vector<unsigned> included;
  std::vector<unsigned> includers;
};

/// Positions in Inventory::sources.
using SourceSet = IndexSet<Source>;

/// A project's files as they are on disk, skimmed and not lexed. Every list here errs towards holding too much.
class Inventory {
 public:
  /// `roots` are real paths, which may lie outside the project.
  Inventory(const Settings& settings, const Strings& roots);

  /// The position of a source, by its real path.
  unsigned indexOf(StringRef path) const { return indexes_.at(path); }
  /// The sources whose conditions, or macros that are expressions, use the name.
  ArrayRef<unsigned> testers(StringRef name) const { return find(testedIn_, name); }
  /// The sources that define or undefine it.
  ArrayRef<unsigned> binders(StringRef name) const { return find(boundIn_, name); }
  /// Whether a `pop_macro` names it.
  bool isRestored(StringRef name) const { return restored_.contains(name); }
  /// The sources of this name, in any folder.
  std::vector<unsigned> named(StringRef fileName) const;

  /// The sources that an #include in `from` may mean.
  std::vector<unsigned> resolve(const HeaderName& header, unsigned from) const;
  /// Whether a compiler may find a header of the project's before the toolkit's of that name.
  bool mayShadow(const HeaderName& header, unsigned from) const;
  SourceSet withIncluded(const SourceSet& start) const { return closure(start, &Source::included); }
  SourceSet withIncluders(const SourceSet& start) const { return closure(start, &Source::includers); }
  /// Whether a build may include it by a flag, or a header that includes it.
  bool isForced(unsigned source) const { return forced_.contains(source); }
  /// The sources that one compilation may read together with this one.
  const SourceSet& companionsOf(unsigned source) const;

  std::deque<Source> sources;
  BuildScripts build;
  /// Those of CMake, Make and their like.
  Strings buildFiles;
  /// The texts of the scripts that hand code to NVRTC.
  Strings nvrtcScripts;
  /// Sources, scripts and folders of which nothing is known, with the reason.
  std::map<std::string, std::string> unreadable;
  /// Links with the name of a source that lead nowhere.
  Strings brokenLinks;

 private:
  using Index = llvm::StringMap<std::vector<unsigned>>;
  static ArrayRef<unsigned> find(const Index& index, StringRef key);

  std::optional<std::string> read(const std::string& path);
  void addSource(const Listing::File& file);
  void addScript(const Listing::File& file);
  void addOutside(const std::string& path);
  void skim(unsigned source);
  void noteDirective(const PossibleDirective& directive, unsigned source);
  void link(unsigned source);
  std::vector<const Listing::File*> candidates(const HeaderName& header, unsigned from) const;
  SourceSet closure(SourceSet start, std::vector<unsigned> Source::* edges) const;

  std::deque<Listing::File> files_;
  /// One for each of `files_`.
  FileIndex includedPaths_;
  llvm::StringMap<unsigned> indexes_;
  std::deque<std::vector<HeaderName>> includes_;
  Index testedIn_;
  Index boundIn_;
  llvm::StringSet<> restored_;
  /// The sources that an #include names with a folder.
  SourceSet includedWithFolder_;
  SourceSet forced_;
  mutable std::map<unsigned, SourceSet> companions_;
};

/// Whether the text calls NVRTC, or a library that wraps it.
bool usesNvrtc(StringRef text);

}  // namespace cuvet::prune
