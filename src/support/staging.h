#pragma once

#include "support/text.h"

namespace cuvet {

struct FileContents {
  /// Absolute.
  std::string path;
  std::string bytes;
};

/// Writes every file beside its place before any is replaced, so that a full disk or Ctrl-C leaves all of them changed
/// or none. Folders are created. A file that exists keeps its owner, mode and access list. One that cannot be replaced
/// so is refused by name: a link, a file with other hard links, a special file or a read-only one.
Error writeAllOrNone(ArrayRef<FileContents> files);

}  // namespace cuvet
