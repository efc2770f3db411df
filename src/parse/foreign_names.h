#pragma once

#include "model/explainer.h"
#include "parse/parsed_unit.h"

namespace cuvet {

/// A name that the headers or the compiler of some passes have, and those that were read do not.
struct ForeignName {
  Explainer explainer;
  PassSet passes;
  bool isType = false;
};

/// Looks names up in the facts about Windows, HIP and other processors.
class ForeignNames {
 public:
  explicit ForeignNames(const Trace& trace);
  /// What this pass has under the name, at namespace scope.
  std::optional<ForeignName> find(StringRef name, size_t pass) const;
  bool isMember(StringRef name, size_t pass) const;

 private:
  const Passes& passes_;
  PassSet hip_;
  PassSet arm_;
  PassSet withWindowsSdk_;
};

/// Makes the parse take each foreign type that it does not find for a type of which nothing is known. Without that the
/// parser would skip the code around it. Each use is still recorded as an error, for the ledger to account for.
void supplyForeignTypes(ParsedUnit& unit);

}  // namespace cuvet
