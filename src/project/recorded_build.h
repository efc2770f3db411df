#pragma once

#include "project/project.h"
#include "project/selected_paths.h"

namespace cuvet {

/// The commands of a database or a log.
struct RecordedBuild {
  std::vector<CompileCommand> commands;
  /// A build that was found, has no CUDA command at all and was not used, as displayed.
  std::string withoutCuda;
};

/// Reads the build that the user named or that lies in the project, and notes in `project` what it leaves out.
/// With `-p` alone, `paths` may widen to all of the build.
Expected<RecordedBuild> readRecordedBuild(const Selection& selection, SelectedPaths& paths, Project& project);

}  // namespace cuvet
