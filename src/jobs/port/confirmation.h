#pragma once

#include "compile/compiler_pool.h"
#include "jobs/port/port.h"

namespace cuvet {

/// Compiles the translated sources for AMD, and adds to `porting` their errors and what was not compiled.
Error confirmPort(const PortRequest& request, const CompileOptions& options, Porting& porting);

}  // namespace cuvet
