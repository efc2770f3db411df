#pragma once

#include "parse/nodes.h"

namespace cuvet {

/// Whether a parse with a preamble may have passed where one without it fails. The preamble's headers were read
/// before the file's first line and without its macros, and some of them the file never includes.
bool preambleMayHideErrors(const ParsedUnit& unit, const Nodes& nodes);

}  // namespace cuvet
