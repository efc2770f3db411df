#pragma once

#include "source/source_file.h"

namespace cuvet {

/// Guesses -I folders for a source tree with no build, by finding each included name among the tree's files.
class IncludeInference {
 public:
  IncludeInference(const Strings& treeFiles, SourceFiles& sources);

  Strings foldersFor(const std::string& file);

 private:
  /// The file that ends in `name` and lies nearest to `includer`.
  std::optional<std::string> nearest(const std::string& name, StringRef includer) const;

  llvm::StringMap<Strings> byFileName_;
  SourceFiles& sources_;
};

}  // namespace cuvet
