#pragma once

#include "support/text.h"

namespace cuvet {

// What port writes where HIP has nothing, from knowledge/portable-forms.toml and the files of port-support/.

/// The folder of the output that holds those files.
constexpr StringRef kSupportFolder = "port_support";

std::string supportText(StringRef name);
/// The path to that file from a file of the output.
std::string supportPathFrom(StringRef fileName, StringRef name);
/// The headers that `code` needs.
Strings supportHeadersFor(StringRef code);
/// The header that stands in for one of the toolkit's; otherwise empty.
std::string supportHeaderInPlaceOf(StringRef header);

std::optional<std::string> portableNameFor(StringRef cuda);
/// The C++ for an instruction of this shape, with the holes that the table describes.
std::optional<std::string> portableFormOfPtx(StringRef shape, bool isVolatile);

}  // namespace cuvet
