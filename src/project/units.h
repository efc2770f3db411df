#pragma once

#include "project/project.h"

namespace cuvet {

/// A command that was selected, before the user's flags and the targets' libraries are added.
struct ChosenCommand {
  CompileCommand command;
  bool named = false;
  /// Nothing for all of them.
  std::optional<TargetSet> targets;
};

/// Whether the flags after `--` are in nvcc's spelling.
bool takesNvccFlags(const Selection& selection, ArrayRef<Target> targets);

/// Gives the project a unit for each command and each group of targets for which it comes out the same.
Error makeUnits(ArrayRef<ChosenCommand> chosen, const Selection& selection, Project& project);

}  // namespace cuvet
