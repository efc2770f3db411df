#pragma once

#include "model/results.h"

namespace cuvet {

/// What `check` says of one file.
struct FileReport {
  struct Arm {
    unsigned line = 0;
    TargetSet onHost;
    TargetSet onDevice;
  };

  Results results;
  /// Those of the file's conditionals, with the targets that take each.
  std::vector<Arm> arms;
};

}  // namespace cuvet
