#pragma once

#include "build/binary.h"

namespace cuvet {

/// What `-l` takes for one of a binary's libraries.
std::string linkNameOf(StringRef library);

/// The one at `path`, which must be among them.
const Binary& binaryAt(ArrayRef<Binary> binaries, StringRef path);

/// The binary, and the archives whose objects may end up in it.
std::vector<const Binary*> withArchives(ArrayRef<Binary> binaries, const Binary& binary);

}  // namespace cuvet
