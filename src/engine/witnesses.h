#pragma once

#include "project/project.h"

namespace cuvet {

// Where all of the user's targets have an error, these further ones are asked. If one of them is free of it, the error
// is real and not the parser's doing.

/// The reference release, the oldest and the newest, with the unit's libraries.
std::vector<Target> witnessesOfToolkit(const Unit& unit);

/// For each of the unit's libraries, its oldest, middle and newest version.
std::vector<Target> witnessesOfLibraries(const Unit& unit, const Project& project);

}  // namespace cuvet
