#pragma once

#include "project/project.h"

namespace cuvet {

SuppliedLibrary supply(const LibraryPart& part, const OwnLibraries& own);
std::vector<LibraryPart> partsOf(ArrayRef<SuppliedLibrary> libraries);

/// Whether the source may read a header of the library, whatever its conditions say. `folders` are the library's.
bool mayInclude(const CompileCommand& command, StringRef library, const Strings& folders, SourceFiles& files);

/// Whether the source may read a header of torch that none of the command's folders has.
bool needsTorch(const CompileCommand& command, SourceFiles& files);

/// Downloads the libraries of these units, and says which could not be had.
void fetchLibraries(ArrayRef<const Unit*> units, bool offline);

/// Frees the text of their headers, which for one version of torch takes 60 MB.
void forgetLibrariesOf(const Unit& unit, SourceFiles& files);

/// Calls `visit` with each unit's position, those with the same libraries in a row, and forgets those after the last.
Error forEachByLibraries(ArrayRef<const Unit*> units, SourceFiles& files, llvm::function_ref<Error(size_t)> visit);

/// Fails if the headers of one of the command's libraries are not on this machine.
Error checkLibrariesAreHere(const CompileCommand& command);

}  // namespace cuvet
