#pragma once

#include "compile/cell.h"
#include "logs/causes.h"
#include "model/target.h"
#include "source/source_file.h"

namespace cuvet {

/// Whether the compiler failed on the code or the flag that `finding` is about, and not merely on the same file.
bool bearsOut(const Cell& cell, const Target& target, const Finding& finding, SourceFiles& files);

}  // namespace cuvet
