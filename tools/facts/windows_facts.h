#pragma once

#include "tables.h"

namespace cuvet {

/// Adds the tables `identifiers` and `annotations`, from MinGW-w64's headers and the list of what those lack.
Error readWindowsNames(const std::string& includeFolder, const std::string& additions, Tables& tables);

}  // namespace cuvet
