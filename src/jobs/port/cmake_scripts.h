#pragma once

#include "jobs/port/sources.h"

namespace cuvet {

/// The file of port-support/ that the translated scripts include.
constexpr const char* kCmakeModule = "hip.cmake";

struct CmakeTranslation {
  /// The bytes of each script that changed, by its name in the output.
  std::map<std::string, std::string> scripts;
  std::vector<Finding> findings;
  std::vector<Unanalyzed> unreadable;
  bool needsModule = false;
};

bool isCmakeScript(StringRef path);

/// Puts HIP's language, packages and targets for CUDA's. Flags and sources are left to the module, since only a run of
/// the scripts gives them.
CmakeTranslation translateCmake(const PortSources& sources, const std::set<std::string>& hipHeaders,
                                const Target& target);

}  // namespace cuvet
