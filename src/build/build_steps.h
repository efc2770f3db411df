#pragma once

#include "support/text.h"

namespace cuvet {

/// One thing that a build runs: an entry of a database, a line of a log, or a recipe.
struct BuildStep {
  /// As written. A log of a parallel build can be in several at once; the likeliest is last.
  Strings folders = {""};
  /// The source that the build says it compiles; empty where the command alone tells.
  std::string file;
  /// A shell's line, or else its words.
  std::string line;
  Strings words;
  /// It is known to compile `file`, as every entry of compile_commands.json does.
  bool compiles = false;
  /// It counts only for a CUDA source that no other step compiles.
  bool isSupplement = false;
};

/// Whether CMake wrote Makefiles in this folder.
bool isCmakeMakefileFolder(const std::string& folder);

/// The steps of a compile_commands.json, a build.ninja, the Makefile of such a folder, a log or a script.
Expected<std::vector<BuildStep>> readBuildSteps(const std::string& path);

/// The same with the steps that link, which a compile database and CMake's recipes leave out.
Expected<std::vector<BuildStep>> readStepsWithLinks(const std::string& path);

}  // namespace cuvet
