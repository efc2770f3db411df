#pragma once

#include <llvm/ADT/StringMap.h>

#include "project/build_folders.h"
#include "project/project.h"
#include "source/include_paths.h"

namespace cuvet {

/// A build that was configured on Linux would be configured otherwise on Windows. This softens the findings for MSVC
/// that may come of that alone.
class WindowsPolicy {
 public:
  explicit WindowsPolicy(const Project& project) : project_(project), buildFolders_(project.settings.root) {}

  /// CMake writes an export header, for one, with the attributes of the compiler that it was configured for.
  bool isInGeneratedHeader(const Finding& finding, const CompileCommand& command);
  /// Makes a missing header a warning if the project has a file that may stand in for it.
  void allowForStandIn(Finding& finding, Ledger& ledger);

 private:
  const Project& project_;
  std::optional<FileIndex> projectFiles_;
  BuildFolders buildFolders_;
};

}  // namespace cuvet
