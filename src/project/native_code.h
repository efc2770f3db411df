#pragma once

#include "project/project.h"

namespace cuvet {

/// The library that the target's compiler brings, if the source is written for it. A CUDA source that is checked for
/// HIP is not: it is taken to be translated by its build.
std::optional<LibraryPart> nativeLibraryFor(const CompileCommand& command, const Target& target, SourceFiles& files);

/// Whether the source needs HIP's headers whichever compiler reads it.
bool isHipAlone(const CompileCommand& command, SourceFiles& files);

}  // namespace cuvet
