#pragma once

#include "source/source_file.h"

namespace cuvet {

/// A patch that `git apply` and `patch -p1` take. `edits` are sorted, and `mark` is what the file's bytes start with.
std::string patchFor(const SourceFile& file, ArrayRef<Edit> edits, StringRef mark);

}  // namespace cuvet
