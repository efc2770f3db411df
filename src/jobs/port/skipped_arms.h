#pragma once

#include "jobs/port/sources.h"

namespace cuvet {

/// The offsets between which lie the arms of `#if` that no build for AMD takes, once the conditions are translated.
std::vector<std::pair<unsigned, unsigned>> armsSkippedOnAmd(const PortFile& file, const PortSources& sources);

}  // namespace cuvet
