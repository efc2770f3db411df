#pragma once

#include <llvm/Support/JSON.h>

#include "jobs/prune/prune.h"

namespace cuvet {

void writeChanges(llvm::raw_ostream& out, const prune::Pruning& pruning);
/// What was kept or left alone, how much changes, and what to do next. `fixed` says that the changes were written.
void writePruningSummary(llvm::raw_ostream& out, const prune::Pruning& pruning, bool fixed);
llvm::json::Object toJsonDocument(const prune::Pruning& pruning, bool fixed);

}  // namespace cuvet
