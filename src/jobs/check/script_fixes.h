#pragma once

#include "build/script_settings.h"

namespace cuvet {

/// Takes `arch` out of the script's list for the releases that refuse it as `release` does.
std::optional<Fix> leaveOutArchitecture(const SourceFile& script, const ScriptSettings::ArchitectureList& list,
                                        Arch arch, Version release);

/// Deletes the flags for this standard from the lists of a setup.py, so that torch's builder chooses.
std::optional<Fix> leaveStandardToTorch(const SourceFile& script, StringRef standard);

}  // namespace cuvet
