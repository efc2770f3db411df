#pragma once

#include <string>

#include "support/text.h"

namespace cuvet {

/// Finds, on this machine, the paths of a build that was configured elsewhere: on Windows or in another folder.
class Relocation {
 public:
  /// `roots` are where the source tree may be.
  explicit Relocation(Strings roots) : roots_(std::move(roots)) {}

  /// If the source file is not where the build says, looks for it under the roots and remembers the difference.
  void learn(StringRef file, StringRef directory);
  std::string resolve(StringRef written, StringRef directory) const;

 private:
  Strings roots_;
  std::string theirs_;
  std::string ours_;
};

}  // namespace cuvet
