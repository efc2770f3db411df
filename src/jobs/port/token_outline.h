#pragma once

#include <llvm/ADT/DenseSet.h>

#include "source/tokens.h"

namespace cuvet {

/// The scopes and directives of a file, as far as its tokens tell without a parse. Every arm of an #if is read.
class TokenOutline {
 public:
  struct Scope {
    enum class Kind : uint8_t { File, Namespace, Class, Enum, ScopedEnum, Block, Parentheses, Directive };
    Kind kind = Kind::File;
    size_t parent = 0;
    /// The position of its last token. Parentheses reach to the end of the block or statement that follows them.
    size_t last = SIZE_MAX;
  };
  struct Place {
    size_t scope = 0;
    /// In an arm of an #if that is not an include guard.
    bool isConditional = false;
    /// After the `=` of a declaration.
    bool isInInitializer = false;
  };

  explicit TokenOutline(StringRef text);

  size_t size() const { return tokens_.size(); }
  /// Beyond either end there are empty tokens.
  const Token& operator[](size_t index) const;
  ArrayRef<Token> tokens() const { return tokens_; }
  /// The tokens from `first` to `last`, which may be one before it.
  ArrayRef<Token> between(size_t first, size_t last) const { return tokens().slice(first, last + 1 - first); }
  const Place& placeOf(size_t index) const { return places_[index]; }
  const Scope& scopeOf(size_t index) const { return scopes_[places_[index].scope]; }
  const Scope& parentOf(const Scope& scope) const { return scopes_[scope.parent]; }
  /// The position of the first token that begins at or after `offset`.
  size_t indexAt(unsigned offset) const;
  /// Whether `#` and `keyword` begin a directive at `index`.
  bool startsDirective(size_t index, StringRef keyword) const;
  /// Whether the token is in the parameter list of the #define that it stands in.
  bool isMacroParameter(size_t index) const { return macroParameters_.contains(index); }

 private:
  friend class Outliner;

  std::vector<Token> tokens_;
  std::vector<Place> places_;
  std::vector<Scope> scopes_;
  llvm::DenseSet<size_t> macroParameters_;
};

}  // namespace cuvet
