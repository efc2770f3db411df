#pragma once

#include "engine/kinship.h"
#include "engine/linkage.h"
#include "engine/open_error.h"
#include "guards/trace.h"
#include "model/ledger.h"
#include "parse/built_preamble.h"
#include "parse/dialect.h"
#include "parse/meaning.h"

namespace cuvet {

/// What an edit is to be held against, beside the ledger.
enum class Detail : uint8_t { None, Errors, Meaning };

/// The ledger of one unit.
struct Analysis : Ledger {
  /// These are not in the ledger until they have been held against those of other parses.
  std::vector<OpenError> errors;
  Kinship kinship;
  Linkage linkage;
  /// From Detail::Errors on: the errors that are put down to a missing header.
  std::vector<Unanalyzed> laterErrors;
  /// With Detail::Meaning: one for each parse.
  std::vector<Meaning> meanings;
};

llvm::json::Value toJSON(const Analysis& analysis);
bool fromJSON(const llvm::json::Value& value, Analysis& analysis, llvm::json::Path path);

/// Which passes of a unit an analysis is for.
struct Assignment {
  /// Whether every class of passes is parsed, or only enough of them to read each arm.
  bool parsesEveryClass = true;
  /// If there are any, the analysis is one parse, of `pass`, that speaks for these alone.
  PassSet members;
  size_t pass = 0;
  /// Passes that get no parse of their own, and are taken to have its errors wherever they read the same line.
  PassSet bystanders;
  /// Included before the first line, so that a fault which is known does not derail the parse.
  Strings suppliedHeaders;
  Detail detail = Detail::None;
  /// Of `shares` analyses that run side by side, this is number `share`. It takes its turn of the classes that between
  /// them read each arm.
  size_t share = 0;
  size_t shares = 1;
};

/// Runs every rule on one source file, in one environment. `preamble` may be null.
Expected<Analysis> analyse(const Trace& trace, const Dialect& dialect, const BuiltPreamble* preamble,
                           const Assignment& assignment);

}  // namespace cuvet
