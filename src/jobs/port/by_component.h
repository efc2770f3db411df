#pragma once

#include "source/tokens.h"

namespace cuvet {

/// An operator on CUDA's vector types, as the project defines it.
struct VectorOperator {
  struct Operand {
    StringRef name;
    bool isVector = false;
    /// Whether it is a reference through which the caller's value can change.
    bool isWritable = false;
  };

  /// Such as `*` for both `*` and `*=`.
  StringRef symbol;
  bool assigns = false;
  /// Such as `float3`.
  StringRef vector;
  /// The words that spell that type in it.
  std::vector<StringRef> typeNames;
  std::vector<Operand> operands;
  /// Without its braces.
  ArrayRef<Token> body;
};

/// Whether it applies `symbol` to each component and does nothing else, as HIP's operator does. The body is evaluated
/// symbolically. False if it holds anything but assignments and a return.
bool worksByComponent(const VectorOperator& definition);

}  // namespace cuvet
