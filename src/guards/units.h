#pragma once

#include <optional>
#include <string>

#include "source/tokens.h"

namespace cuvet {

/// A comparison of a version macro with a number that is in other units, such as `__CUDA_ARCH__ <= 9200`.
struct UnitMistake {
  const Token* macro = nullptr;
  std::string description;
  uint64_t number = 0;
};

std::optional<UnitMistake> findUnitMistake(ArrayRef<Token> condition);

}  // namespace cuvet
