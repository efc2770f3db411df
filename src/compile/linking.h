#pragma once

#include "compile/compiler_pool.h"

namespace cuvet {

/// Gives a project with no build one binary, made of the files that the user named.
Error assumeBinaryOfNamedFiles(Project& project);

/// The cells of `requests`, and then one for each of their targets and each program or library that holds one of their
/// files. Those are linked in a scratch folder.
Expected<std::vector<Cell>> compileAndLink(CompilerPool& pool, const Project& project, ArrayRef<CellRequest> requests);

}  // namespace cuvet
