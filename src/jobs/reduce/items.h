#pragma once

#include "source/tokens.h"

namespace cuvet {

/// A directive, declaration or statement, as far as its tokens tell.
struct Item {
  enum class Kind : uint8_t { Plain, Namespace, Class, Function, Include, If, Else, Endif, AccessLabel };

  Kind kind = Kind::Plain;
  unsigned begin = 0;
  unsigned end = 0;
  std::vector<StringRef> declared;
  /// Outside its children.
  std::vector<StringRef> mentioned;
  /// What stands between its braces. A body that gives a function its type or its value has none.
  std::vector<Item> children;
};

std::vector<Item> itemsOf(ArrayRef<Token> tokens);

}  // namespace cuvet
