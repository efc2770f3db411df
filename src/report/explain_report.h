#pragma once

#include <llvm/Support/JSON.h>

#include "logs/causes.h"

namespace cuvet {

void writeCauses(llvm::raw_ostream& out, const std::vector<Cause>& causes, const BuildEnvironment& environment);
llvm::json::Object toJsonDocument(const std::vector<Cause>& causes, const BuildEnvironment& environment);

}  // namespace cuvet
