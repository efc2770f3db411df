#pragma once

#include <llvm/Support/JSON.h>

#include "facts/api_lookup.h"

namespace cuvet {

void writeApiEntry(llvm::raw_ostream& out, const ApiEntry& entry);
llvm::json::Object toJsonDocument(const ApiEntry& entry);

}  // namespace cuvet
