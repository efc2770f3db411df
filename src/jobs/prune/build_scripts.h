#pragma once

#include <set>

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "build/command.h"
#include "project/settings.h"
#include "source/directives.h"

namespace cuvet::prune {

/// What a project's builds may do to its sources. There are too many build systems to parse, so any text that is not a
/// source or a document counts as a script, and is read for the names in it. A doubt keeps code.
class BuildScripts {
 public:
  void readSettings(const Settings& settings);
  /// Any file that is not a source.
  void read(const std::string& path, StringRef text);
  /// The -D and -U in a source's comments, and in the strings that it gives to a compiler.
  void readFlags(const std::string& path, StringRef text);

  /// A file that names the word, and so may define or use such a macro. Empty if there is none.
  StringRef whereMentioned(StringRef word) const;
  bool mentions(StringRef word) const { return !whereMentioned(word).empty(); }
  /// A file that plainly defines or undefines the macro. `CUDA_VERSION` is also a variable of most scripts.
  StringRef whereSet(StringRef name) const { return setters_.lookup(name); }

  /// Names of the files that are included by a flag, or by code that a script writes.
  llvm::StringSet<> forcedFiles;
  /// Real paths of those that cuvet.toml includes in every command.
  Strings alwaysForced;
  /// Names of the files that are compiled as C or C++, whatever their extension.
  llvm::StringSet<> hostFiles;
  /// A script that does so to `.cu` files without naming them.
  std::string compilesCudaAsHost;
  bool usesClangCuda = false;
  /// From cuvet.toml and compile databases.
  std::set<std::string> includeFolders;
  std::set<std::string> forcedPaths;

 private:
  void readCommand(StringRef origin, const CompileCommand& command);
  void readWords(StringRef origin, StringRef statement);
  void readFileUses(const std::string& path, StringRef text, ArrayRef<StringRef> statements);

  std::string root_;
  llvm::StringMap<StringRef> mentions_;
  llvm::StringMap<StringRef> setters_;
  /// The fixed start of names that a script computes, as in `-DHAVE_${feature}`.
  llvm::StringMap<StringRef> prefixes_;
};

/// The names, without folders, of the files with an extension that `text` speaks of.
Strings fileNamesIn(StringRef text);
/// Whether no build reads it: a manual, a log, a patch or a backup.
bool isDocument(StringRef path);

}  // namespace cuvet::prune
