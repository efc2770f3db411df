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

/// Whether it does `symbol` to each component and nothing else, as HIP's operator does. The body is run on symbols; one
/// with more than assignments and a return is not shown to.
bool worksByComponent(const VectorOperator& definition);

}  // namespace cuvet
