#pragma once

#include "source/tokens.h"

namespace cuvet::prune {

/// A condition taken apart at its `!`, `&&` and `||`. What lies between them is left to the guards' evaluator.
struct Formula {
  enum class Kind : uint8_t { Term, Not, All, Any };

  Kind kind = Kind::Term;
  /// With any parentheses around it.
  ArrayRef<Token> tokens;
  std::vector<Formula> operands;

  static Formula parse(ArrayRef<Token> tokens, unsigned depth = 0);
};

}  // namespace cuvet::prune
