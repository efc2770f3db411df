#pragma once

#include "model/results.h"
#include "source/source_file.h"

namespace cuvet {

constexpr const char* kBaselineName = "cuvet-baseline.json";

/// Accepts every finding and open entry of `results`. What the file accepts in sources that this run did not read
/// stays.
Error writeBaseline(const std::string& path, const Results& results, SourceFiles& files);
/// Takes what the file accepts out of the findings and open entries. It still counts for the verdicts.
Error applyBaseline(const std::string& path, Results& results, SourceFiles& files);

}  // namespace cuvet
