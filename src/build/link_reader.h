#pragma once

#include "build/binary.h"
#include "build/database.h"

namespace cuvet {

/// The programs and libraries that a build links, each after those that it is linked with.
Expected<std::vector<Binary>> readBinaries(const Database& database, const std::string& projectRoot);

}  // namespace cuvet
