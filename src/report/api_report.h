#pragma once

#include <llvm/Support/JSON.h>

#include "facts/api_lookup.h"
#include "jobs/api/library_lookup.h"

namespace cuvet {

void writeApiEntry(llvm::raw_ostream& out, const ApiEntry& entry);
llvm::json::Object toJsonDocument(const ApiEntry& entry);

llvm::json::Object toJsonDocument(const LibraryEntry& entry);
void writeApiEntry(llvm::raw_ostream& out, const LibraryEntry& entry);

}  // namespace cuvet
