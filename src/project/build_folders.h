#pragma once

#include <llvm/ADT/StringMap.h>

#include "support/text.h"

namespace cuvet {

/// Tells the folders that CMake wrote from those of the project at `root`.
class BuildFolders {
 public:
  explicit BuildFolders(std::string root) : root_(std::move(root)) {}
  bool contains(const std::string& folder);

 private:
  std::string root_;
  llvm::StringMap<bool> known_;
};

}  // namespace cuvet
