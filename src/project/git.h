#pragma once

#include "support/text.h"

namespace cuvet {

/// Runs Git on a work tree, such that the repository's own configuration gets no program run.
class Git {
 public:
  /// The work tree that `folder` is in.
  static Expected<Git> open(const std::string& folder);

  const std::string& top() const { return top_; }
  Expected<std::string> run(const Strings& arguments) const;
  /// Needed before any command that reads the contents of the tree's files.
  Error turnOffFilters();

 private:
  explicit Git(std::string folder) : top_(std::move(folder)) {}

  std::string top_;
  /// The last keeps warnings out of the output.
  Strings settings_ = {"core.fsmonitor=false", "core.hooksPath=/dev/null", "protocol.allow=never",
                       "core.safecrlf=false"};
};

/// The real paths of the folders below `folder` that a .gitignore names. None without Git or a work tree.
Strings ignoredFolders(const std::string& folder);

}  // namespace cuvet
