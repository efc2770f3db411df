#pragma once

#include "compile/cell.h"
#include "compile/windows_nvcc.h"
#include "guards/trace.h"
#include "project/build_folders.h"

namespace cuvet {

/// What stands in for the parts of a Windows toolchain that do not run here.
Strings windowsStandIns();

/// The part of a unit that would be the same in a build that was configured on Windows.
struct PortableCode {
  /// Real paths.
  Strings files;
  /// The names of the headers that they include there.
  Strings headers;
  /// Whether nvcc's front end reads it there, and not cl.exe alone.
  bool isCuda = false;
};

PortableCode portableCodeOf(const Trace& trace, BuildFolders& buildFolders);

/// Leaves a failed cell only the errors that a real Windows toolchain would give too. If the first may come of a
/// stand-in, the cell becomes unavailable.
void discountStandIns(Cell& cell, WindowsRun::Stage stage, const Toolset& toolset, const PortableCode& code);

}  // namespace cuvet
