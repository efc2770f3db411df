#pragma once

#include "support/text.h"

namespace cuvet {

struct AsmOperand {
  /// Such as `=r`.
  std::string constraint;
  std::string expression;
};

/// One C++ expression that does what the PTX does, if it is one instruction that has a portable form. `ptx` is the
/// value of the statement's string.
std::optional<std::string> expressionForPtx(StringRef ptx, ArrayRef<AsmOperand> operands, bool isVolatile);

}  // namespace cuvet
