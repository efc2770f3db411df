#pragma once

#include "check/scheduler.h"

namespace cuvet {

// The facts know a release's names and signatures, but not all that its templates accept. So a file may fail to parse
// for a reason that no rule explains, although it builds on other releases. Such a file is read again with the headers
// of another major release. Each target then takes its result from the nearer of the two, and what only the first
// refuses is an error there.

/// Reads again those of `results` that did not parse with the first toolkit, and amends them.
Error readAgain(Project& project, Version first, Scheduler& second, Purpose purpose, std::vector<UnitResult>& results);

}  // namespace cuvet
