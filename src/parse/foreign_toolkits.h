#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include "parse/dialect.h"

namespace cuvet {

/// The machine's files, without the toolkit's headers in the dialect's foreign folders. Otherwise a header that the
/// environment's release lacks would be found in whichever toolkit the machine has.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> withoutForeignToolkits(const Dialect& dialect);

}  // namespace cuvet
