#pragma once

#include "compile/cell.h"
#include "compile/windows_nvcc.h"

namespace cuvet {

/// What stands in for the parts of a Windows toolchain that do not run here.
Strings windowsStandIns();

/// Leaves a failed cell only the errors that a real Windows toolchain would give too. If the first may come of a
/// stand-in, the cell becomes unavailable. `projectFiles` are real paths.
void discountStandIns(Cell& cell, WindowsRun::Stage stage, const Toolset& toolset, const Strings& projectFiles);

}  // namespace cuvet
