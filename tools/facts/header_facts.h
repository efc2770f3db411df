#pragma once

#include "tables.h"
#include "toolchains/toolchain.h"

namespace cuvet {

Expected<Tables> readToolkitHeaders(const Toolchain& toolkit);
Expected<Tables> readLibstdcxx(const Toolchain& gcc);
Expected<Tables> readMingw(const std::string& includeFolder);
/// `includeFolder` is stl/inc of Microsoft's public STL, at the tag of one toolset.
Expected<Tables> readMicrosoftsLibrary(const std::string& includeFolder);

}  // namespace cuvet
