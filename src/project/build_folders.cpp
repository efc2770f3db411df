#include "project/build_folders.h"

#include "support/files.h"

namespace cuvet {

bool BuildFolders::contains(const std::string& folder) {
  if (const auto known = known_.find(folder); known != known_.end()) return known->second;
  const bool isBuild = !isWithin(root_, folder) && !isFile(joinPath(folder, "CMakeLists.txt")) &&
                       (isFile(joinPath(folder, "CMakeCache.txt")) || contains(parentPath(folder)));
  return known_[folder] = isBuild;
}

}  // namespace cuvet
