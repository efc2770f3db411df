#pragma once

#include "source/include_paths.h"
#include "source/source_file.h"

namespace cuvet {

/// Guesses -I folders for a source tree with no build, by finding each included name among the tree's files.
class IncludeInference {
 public:
  IncludeInference(const Strings& treeFiles, SourceFiles& sources);

  Strings foldersFor(const std::string& file);

 private:
  /// The folder from which `name` leads to the file of that name that lies nearest to `includer`.
  std::optional<std::string> nearestFolder(const std::string& name, StringRef includer) const;

  FileIndex treeFiles_;
  SourceFiles& sources_;
};

}  // namespace cuvet
