#pragma once

#include <llvm/Support/JSON.h>

#include "support/text.h"

namespace cuvet {

/// Writes `object` with `"schema": 1` as its first member.
void writeJsonDocument(llvm::raw_ostream& out, llvm::json::Object object);

/// Any bytes as a JSON string: what is not UTF-8 is replaced.
llvm::json::Value jsonText(StringRef bytes);

}  // namespace cuvet
