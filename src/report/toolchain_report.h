#pragma once

#include <llvm/Support/JSON.h>

#include "toolchains/toolchain.h"

namespace cuvet {

void writeToolchains(llvm::raw_ostream& out, const std::vector<Toolchain>& toolchains);
llvm::json::Object toJsonDocument(const std::vector<Toolchain>& toolchains);

}  // namespace cuvet
