#pragma once

#include <llvm/Support/JSON.h>

#include "project/project.h"

namespace cuvet {

/// The `output` of each entry, by which cuvet knows its own database. Clang's reader refuses keys that it does not
/// know.
constexpr const char* kClangDatabaseMark = "written-by-cuvet-compdb.o";

/// The project's commands for its one target, which is Clang, as clangd and clang-tidy read them.
Expected<llvm::json::Array> clangDatabase(Project& project, bool offline);

}  // namespace cuvet
