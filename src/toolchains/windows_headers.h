#pragma once

#include "support/text.h"

namespace cuvet {

// Microsoft's C runtime, STL and SDK cannot be had here. Open headers stand in for them; see
// knowledge/windows-headers.toml.

/// The folder of the set that holds cuvet's own headers, and those of the borrowed ones, in search order.
constexpr std::array<StringRef, 3> kWindowsHeaderFolders = {"own", "stl", "crt"};
/// The header that is read before all others.
constexpr const char* kWindowsPrelude = "cuvet_prelude.h";

/// Changes when any of the headers would.
std::string windowsHeadersVersion();
/// What stands in for what, for the user to read.
Strings describeWindowsHeaders();
/// Makes the headers somewhere under `prefix`, and returns that folder.
Expected<std::string> makeWindowsHeaders(const std::string& prefix);

}  // namespace cuvet
