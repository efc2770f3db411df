#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "support/text.h"

namespace cuvet {

/// A preprocessing token.
struct Token {
  enum class Kind : uint8_t { Identifier, Number, Literal, Punctuation, Comment, Unknown };

  /// Without line continuations.
  StringRef text;
  unsigned offset = 0;
  unsigned end = 0;
  Kind kind = Kind::Punctuation;
  bool startsLine = false;
  bool followsSpace = false;

  bool is(StringRef spelling) const { return text == spelling; }
  bool isIdentifier() const { return kind == Kind::Identifier; }
};

/// Lexes C++ without preprocessing it. `text` must end in a null byte, as a std::string does, and outlive the tokens.
void forEachToken(StringRef text, bool withComments, llvm::function_ref<void(const Token&)> visit);
std::vector<Token> lex(StringRef text, bool withComments = false);

/// The position of the bracket that closes `tokens[open]`, or `tokens.size()`.
size_t closingBracket(ArrayRef<Token> tokens, size_t open);

/// A copy that lives as long as the process.
StringRef intern(StringRef text);

}  // namespace cuvet
