#pragma once

#include <vector>

#include "build/binary.h"
#include "build/command.h"
#include "model/ledger.h"
#include "project/settings.h"
#include "source/source_file.h"
#include "support/files.h"

namespace cuvet {

/// What the user asked for on the command line.
struct Selection {
  Strings paths;
  std::string build;
  Strings targets;
  Strings flags;
  /// No program may be run from the project's tree or from its build folder.
  bool isDistrusted = false;
  /// Whether to run the project's CMake or Meson for its commands, and whether that may install nothing.
  bool configures = false;
  bool offline = false;
  Strings configureArguments;
};

/// One compile command, and the targets that compile with it.
struct Unit {
  CompileCommand command;
  TargetSet targets;
  /// The user named the file, so it is checked even if it has nothing to do with CUDA.
  bool named = false;
  /// What the user added to a build's command, from cuvet.toml or after `--`.
  Strings addedFlags;
  /// Whether cuvet.toml gives these targets' flags.
  bool hasTargetFlags = false;
};

struct Project {
  Settings settings;
  std::vector<Target> targets;
  std::vector<Unit> units;
  /// The compile database, if there is one.
  std::string database;
  /// The script that the commands were taken from, where there is no database.
  std::string script;
  /// What the build links, as far as that is known.
  std::vector<Binary> binaries;
  /// The targets on which the script itself stops.
  std::vector<Finding> scriptFailures;
  /// Holds what the script generated.
  std::shared_ptr<TemporaryFolder> scratch;
  /// Files that have no usable command.
  std::vector<Unanalyzed> unreadable;
  /// The CUDA sources on disk, within the selection, that have neither a unit nor an entry in `unreadable`: not in the
  /// build, excluded, or in a hidden or linked folder. These are real paths. A unit may still #include one.
  Strings unlistedSources;
  /// What was assumed, for the user to know.
  Strings assumptions;
  /// Whether all of the project was selected, and whether the command line replaced the targets of cuvet.toml.
  bool isWhole = false;
  bool overridesTargets = false;
  /// The real paths within which files may be edited.
  Strings boundary;
  SourceFiles files;

  void leaveOpen(std::string file, std::string reason) { unreadable.push_back({std::move(file), std::move(reason)}); }
};

/// The real paths of files and folders as the user typed them; the current folder if there are none.
Expected<Strings> resolvePaths(const Strings& typed);

/// Those of the project in which the first of these paths lies. A link belongs where it is, not where it points.
Expected<Settings> settingsFor(const Strings& typed);

/// The project's top folder, and the paths outside it that the user typed. A link does not widen it.
Strings editBoundary(const Settings& settings, const Strings& typed);

/// Settings, targets and compile commands, from wherever the project keeps them.
/// `files` may have edits that are not on disk.
Expected<Project> loadProject(const Selection& selection, SourceFiles files = {});

/// The files under `folder` outside hidden, build and excluded folders.
Strings listProjectFiles(const std::string& folder, const Settings& settings);

}  // namespace cuvet
