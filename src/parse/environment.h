#pragma once

#include "guards/header_search.h"
#include "model/environment_record.h"

namespace cuvet {

struct StandardLibrary {
  bool isLibcxx = false;
  int major = 0;
  /// The stand-ins for Microsoft's headers, which are read as for MSVC.
  bool isWindows = false;

  std::string str() const {
    return isWindows ? "the stand-ins for Windows" : fmt("{0} {1}", isLibcxx ? "libc++" : "libstdc++", major);
  }
  auto operator<=>(const StandardLibrary&) const = default;
};

/// The headers that a parse needs in order to see code as a target does.
struct Environment {
  Version release;
  /// The CUDA release from which cuBLAS and the other libraries come.
  Version libraryRelease;
  StandardLibrary standardLibrary;
  MachineHeaders headers;
  EnvironmentRecord record;
  /// Changes when the headers do.
  std::string identity;
};

}  // namespace cuvet
