#pragma once

#include "project/project.h"

namespace cuvet {

/// What a project's own scripts compile, which may differ from target to target.
struct ScriptedBuild {
  struct Configuration {
    TargetSet targets;
    std::vector<CompileCommand> commands;
  };

  std::vector<Configuration> configurations;
  /// The folders for whose sources the scripts speak.
  Strings folders;
  /// The targets for which they gave no commands.
  TargetSet unconfigured;
};

/// The setup.py and pyproject.toml files at, under and above these paths that may build CUDA code.
Strings findExtensionScripts(ArrayRef<std::string> paths, Project& project);

/// The oldest torch that one of these scripts allows, if one of them builds with torch.
std::optional<Version> oldestTorchOf(ArrayRef<std::string> scripts, SourceFiles& files);

// These two also enter in `project` what is linked, what was assumed, and what failed.

/// Reads such scripts, and runs none.
ScriptedBuild readExtensionScripts(ArrayRef<std::string> scripts, Project& project);

/// Runs the CMake or Meson of `folder` in a scratch folder, once for each toolkit that may make a difference.
Expected<ScriptedBuild> configure(const std::string& folder, const Selection& selection, Project& project);

}  // namespace cuvet
