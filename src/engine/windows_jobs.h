#pragma once

#include "engine/environments.h"
#include "engine/scheduler.h"

namespace cuvet {

// A unit's passes for MSVC are also parsed with the types, layout and keywords of Windows, against the headers that
// stand in for Microsoft's. What differs between releases is left to the parses with the headers of Linux, so one
// release will do.

/// The environments that `windowsJobsFor` will ask for.
std::set<EnvironmentKey> windowsKeysFor(const Job& first);
/// None if the stand-ins cannot be had.
std::vector<Job> windowsJobsFor(const Job& first, Environments& environments);

}  // namespace cuvet
