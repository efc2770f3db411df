#pragma once

#include <optional>
#include <vector>

#include "source/condition.h"

namespace cuvet {

struct Directive {
  enum class Kind : uint8_t { If, Elif, Else, Endif, Define, Undef, Include, Error, Pragma, Other };

  Kind kind = Kind::Other;
  /// As written: "ifndef", "include_next".
  StringRef keyword;
  /// From the `#` to the end of the last token.
  unsigned begin = 0;
  unsigned end = 0;
  /// What follows the keyword.
  std::vector<Token> tokens;
  /// For an arm of a conditional, the position of the directive that ends the arm.
  unsigned next = 0;
  /// Whether any code lies between this directive and the one after it.
  bool codeFollows = false;
  /// For #define.
  std::optional<Macro> macro;

  bool hasCondition() const { return kind == Kind::If || kind == Kind::Elif; }
  bool opensArm() const { return hasCondition() || kind == Kind::Else; }
  /// The tokens of the condition, with #ifdef and its kin spelt as `defined`.
  std::vector<Token> condition() const;
};

/// Picks the directives out of a file's tokens. It does not pair an #if with its #endif, so they need not balance.
class DirectiveScanner {
 public:
  /// True if the token is part of a directive.
  bool feed(const Token& token);
  bool codeComesFirst() const { return codeComesFirst_; }
  std::vector<Directive> finish() &&;

 private:
  std::vector<Directive> directives_;
  bool isInDirective_ = false;
  bool codeComesFirst_ = false;
};

/// What follows a `#`. It may be a directive, or stand in a comment or a string.
struct PossibleDirective {
  StringRef keyword;
  /// To the end of the line, and of those that continue it.
  StringRef operand;
  bool startsLine = false;

  bool isInclude() const { return isOneOf(keyword, {"include", "include_next", "import"}); }
};

/// Finds every directive, and more, without lexing. It tells which of a large project's files are worth scanning.
void skimDirectives(StringRef text, llvm::function_ref<void(const PossibleDirective&)> visit);

/// From `"name"` or `<name>` at the start of `text`.
std::optional<HeaderName> headerAt(StringRef text);
inline bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }
/// Removes the next word, and what stands before it, from `text`.
StringRef takeWord(StringRef& text);

}  // namespace cuvet
