#pragma once

#include <set>

#include "support/text.h"

namespace cuvet {

/// Whether a change to this file, or submodule, can affect sources that do not read it.
bool affectsEverySource(const std::string& path);

/// The files of the Git work tree around `folder` that differ from where it branched off `revision`, untracked ones
/// included. Nothing if the change can affect any source: a build script or cuvet.toml changed, or a header went.
Expected<std::optional<std::set<std::string>>> filesChangedSince(const std::string& folder,
                                                                 const std::string& revision);

}  // namespace cuvet
