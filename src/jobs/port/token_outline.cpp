#include "jobs/port/token_outline.h"

namespace cuvet {

class Outliner {
 public:
  explicit Outliner(TokenOutline& outline) : outline_(outline), states_(1) { outline_.scopes_.emplace_back(); }

  void run() {
    for (size_t index = 0; index < outline_.size(); ++index) {
      if (outline_[index].startsLine && outline_[index].is("#")) {
        index = readDirective(index);
      } else {
        readCode(index);
      }
    }
  }

 private:
  using Kind = TokenOutline::Scope::Kind;

  /// The statement that is being read in a scope.
  struct Statement {
    /// What a brace would open.
    Kind opens = Kind::Block;
    bool isInInitializer = false;
    std::vector<size_t> parentheses;
  };
  struct Conditional {
    size_t scope = 0;
    bool wasConditional = false;
  };

  size_t addScope(Kind kind) {
    outline_.scopes_.push_back({kind, current_});
    states_.emplace_back();
    return states_.size() - 1;
  }

  size_t readDirective(size_t hash) {
    size_t last = hash;
    while (!outline_[last + 1].startsLine) ++last;
    const size_t scope = addScope(Kind::Directive);
    outline_.scopes_[scope].last = last;
    outline_.places_.resize(last + 1, {scope, isConditional_});
    const StringRef keyword = last > hash ? outline_[hash + 1].text : "";
    if (keyword == "define" && outline_[hash + 3].is("(") && !outline_[hash + 3].followsSpace) {
      for (size_t index = hash + 4; index <= last && !outline_[index].is(")"); ++index)
        outline_.macroParameters_.insert(index);
    }
    if (keyword.starts_with("if")) {
      conditionals_.push_back({current_, isConditional_});
      isConditional_ |= !isIncludeGuard(hash, last);
    } else if (keyword.starts_with("el") && !conditionals_.empty()) {
      // Each arm may open the same brace.
      current_ = conditionals_.back().scope;
      isConditional_ = true;
    } else if (keyword == "endif" && !conditionals_.empty()) {
      isConditional_ = conditionals_.back().wasConditional;
      conditionals_.pop_back();
    }
    return last;
  }

  bool isIncludeGuard(size_t hash, size_t last) const {
    const bool isNegative = outline_[hash + 1].is("ifndef") || (outline_[hash + 2].is("!") && last <= hash + 6);
    const StringRef name = outline_[outline_[last].is(")") ? last - 1 : last].text;
    return isNegative && outline_.startsDirective(last + 1, "define") && outline_[last + 3].is(name);
  }

  void readCode(size_t index) {
    const StringRef word = outline_[index].text;
    Statement& statement = states_[current_];
    outline_.places_.push_back({current_, isConditional_, statement.isInInitializer});
    if (word == "namespace") statement.opens = Kind::Namespace;
    if (word == "enum") statement.opens = Kind::Enum;
    if (isOneOf(word, {"struct", "class", "union"}))
      statement.opens = statement.opens == Kind::Enum ? Kind::ScopedEnum : Kind::Class;
    if (word == "=" && !outline_[index - 1].is("operator")) statement.isInInitializer = true;
    if (word == ",") statement.isInInitializer = false;
    if (word == ";") endStatement(index);
    if (word == "(") current_ = addScope(Kind::Parentheses);
    if (word == "{") current_ = addScope(kindOfBrace(index));
    if (isOneOf(word, {")", "}"}) && current_ != 0) close(index);
  }

  Kind kindOfBrace(size_t index) const {
    const Token& before = outline_[index - 1];
    if (outline_[index - 2].is("extern") || before.is("namespace")) return outline_.scopes_[current_].kind;
    const bool opensBody = isOneOf(before.text, {")", "=", "const", "noexcept", "override"});
    return opensBody ? Kind::Block : states_[current_].opens;
  }

  void close(size_t index) {
    const size_t closed = current_;
    outline_.scopes_[closed].last = index;
    current_ = outline_.scopes_[closed].parent;
    if (outline_.scopes_[closed].kind == Kind::Parentheses) {
      states_[current_].parentheses.push_back(closed);
    } else if (!isOneOf(outline_[index + 1].text, {",", "{"})) {
      endStatement(index);
    }
  }

  void endStatement(size_t index) {
    for (const size_t scope : states_[current_].parentheses) outline_.scopes_[scope].last = index;
    states_[current_] = {};
  }

  TokenOutline& outline_;
  /// One for each scope.
  std::vector<Statement> states_;
  std::vector<Conditional> conditionals_;
  size_t current_ = 0;
  bool isConditional_ = false;
};

TokenOutline::TokenOutline(StringRef text) : tokens_(lex(text)) { Outliner(*this).run(); }

const Token& TokenOutline::operator[](size_t index) const {
  static const Token kNone{.startsLine = true};
  return index < tokens_.size() ? tokens_[index] : kNone;
}

size_t TokenOutline::indexAt(unsigned offset) const {
  return llvm::partition_point(tokens_, [&](const Token& token) { return token.offset < offset; }) - tokens_.begin();
}

bool TokenOutline::startsDirective(size_t index, StringRef keyword) const {
  const TokenOutline& self = *this;
  return self[index].startsLine && self[index].is("#") && self[index + 1].is(keyword) && !self[index + 1].startsLine;
}

}  // namespace cuvet
