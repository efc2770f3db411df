#pragma once

#include <llvm/Support/JSON.h>

#include "project/project.h"

namespace cuvet {

/// Whether the file is a database all of whose entries clangDatabase made.
bool isClangDatabaseOfOurs(const std::string& path);

/// The project's commands for its one target, which is Clang, as clangd and clang-tidy read them.
Expected<llvm::json::Array> clangDatabase(Project& project, bool offline);

}  // namespace cuvet
