#pragma once

#include "support/text.h"

namespace cuvet {

/// From now on no program under the real path `folder` is run, by this process or by its children.
void distrustTree(const std::string& folder);
/// The same for the programs directly in it.
void distrustFolder(const std::string& folder);
bool distrustsAnything();

/// Whether the file, or any link on the way to it, lies in a distrusted place.
bool isDistrusted(StringRef path);

/// This process's environment as NAME=value, without what would lead a child to a distrusted program. Where a trusted
/// folder of PATH has a link to one, a folder of links to its other programs is made under `scratch` to stand in.
Expected<Strings> trustedEnvironment(const std::string& scratch);

}  // namespace cuvet
