#pragma once

#include "compile/compiler_pool.h"
#include "model/results.h"

namespace cuvet {

/// Compiles, for each error, one of its files on the first and last target of each run of releases. The error is
/// marked `compiled` where the compiler agrees. It is withdrawn from a target on which the file builds, and the
/// next target is then tried.
void confirmFindings(const Project& project, CompilerPool& pool, Results& results);

}  // namespace cuvet
