#pragma once

#include <map>

#include "support/text.h"

namespace cuvet::prune {

/// Every file that a build of the project may read. It is wider than what `check` walks: a flag in a hidden folder's
/// workflow or a use behind a link counts as much as any other.
struct Listing {
  struct File {
    /// As the project sees it, which may be through a link.
    std::string path;
    std::string realPath;
    /// In a hidden folder or a build's.
    bool isAside = false;
  };

  std::vector<File> files;
  /// Folders that cannot be listed, with the reason.
  std::map<std::string, std::string> closedFolders;
  Strings brokenLinks;

  /// `roots` are real paths of files and folders.
  static Listing of(const Strings& roots);
};

}  // namespace cuvet::prune
