#pragma once

#include "frontend/dialect.h"
#include "guards/trace.h"

namespace cuvet {

struct Analysis {
  std::vector<Finding> findings;
  std::vector<Unanalyzed> unanalyzed;
  /// Errors of Clang's that no rule explains and in which the toolkit's headers have a part. They are no findings yet.
  std::vector<Finding> refusals;
};

llvm::json::Value toJSON(const Analysis& analysis);
bool fromJSON(const llvm::json::Value& value, Analysis& analysis, llvm::json::Path path);

/// Runs every rule on one source file. `preamble` is a precompiled header or empty.
Expected<Analysis> analyse(const Trace& trace, const Dialect& dialect, const std::string& preamble);

/// The passes most like this machine, for which a parse needs the fewest allowances.
PassSet nativePasses(const Passes& passes, Version localRelease);

}  // namespace cuvet
