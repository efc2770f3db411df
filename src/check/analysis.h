#pragma once

#include "frontend/built_preamble.h"
#include "frontend/dialect.h"
#include "frontend/meaning.h"
#include "guards/trace.h"
#include "model/ledger.h"

namespace cuvet {

/// What an edit is to be held against, beside the ledger.
enum class Detail : uint8_t { None, Errors, Meaning };

/// The ledger of one unit.
struct Analysis : Ledger {
  /// Errors of Clang's that no rule explains and in which the toolkit's headers have a part. They are no findings yet.
  std::vector<Finding> refusals;
  /// From Detail::Errors on: the errors that are put down to a missing header.
  std::vector<Unanalyzed> laterErrors;
  /// With Detail::Meaning: one for each parse.
  std::vector<Meaning> meanings;
};

llvm::json::Value toJSON(const Analysis& analysis);
bool fromJSON(const llvm::json::Value& value, Analysis& analysis, llvm::json::Path path);

/// Runs every rule on one source file. `preamble` may be null.
Expected<Analysis> analyse(const Trace& trace, const Dialect& dialect, const BuiltPreamble* preamble, Detail detail);

/// The passes most like this machine, for which a parse needs the fewest allowances.
PassSet nativePasses(const Passes& passes, Version localRelease);

}  // namespace cuvet
