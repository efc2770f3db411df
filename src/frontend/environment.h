#pragma once

#include "guards/header_search.h"
#include "model/environment_record.h"

namespace cuvet {

/// The headers that a parse needs in order to see code as a target does.
struct Environment {
  Version release;
  /// The CUDA release from which cuBLAS and the other libraries come.
  Version libraryRelease;
  /// The major version of libstdc++.
  int gcc = 0;
  MachineHeaders headers;
  EnvironmentRecord record;
  /// Changes when the headers do.
  std::string identity;
};

}  // namespace cuvet
