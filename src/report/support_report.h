#pragma once

#include <llvm/Support/JSON.h>

#include "jobs/check/support_range.h"

namespace cuvet {

/// A table of the ranges, and then what stands in the way at each end of each.
void writeRanges(llvm::raw_ostream& out, const std::vector<SupportRange>& ranges);
void writeRangesAsMarkdown(llvm::raw_ostream& out, const std::vector<SupportRange>& ranges);
llvm::json::Object toJsonDocument(const std::vector<SupportRange>& ranges);

}  // namespace cuvet
