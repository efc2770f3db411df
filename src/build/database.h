#pragma once

#include "build/command.h"
#include "model/ledger.h"

namespace cuvet {

/// The compile commands of a build.
struct Database {
  std::string path;
  std::vector<CompileCommand> commands;
  /// What the build may compile and has no command here, or one that may lack flags. An entry that names no source
  /// has `path` for its file. Their target sets are empty.
  std::vector<Unanalyzed> unreadable;
};

/// Reads a compile_commands.json, a folder with one or with a build.ninja or CMake's Makefiles, or a log of a verbose
/// build. Paths from another machine are moved under `projectRoot`.
Expected<Database> readDatabase(const std::string& path, const std::string& projectRoot);

/// A compile database or Ninja folder in one of the usual places under `folder`.
std::optional<std::string> findDatabase(const std::string& folder);

}  // namespace cuvet
