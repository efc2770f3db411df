#include "source/directives.h"

#include <llvm/ADT/StringSwitch.h>

namespace cuvet {
namespace {

using Kind = Directive::Kind;

Kind kindOf(StringRef keyword) {
  return llvm::StringSwitch<Kind>(keyword)
      .Cases({"if", "ifdef", "ifndef"}, Kind::If)
      .Cases({"elif", "elifdef", "elifndef"}, Kind::Elif)
      .Case("else", Kind::Else)
      .Case("endif", Kind::Endif)
      .Case("define", Kind::Define)
      .Case("undef", Kind::Undef)
      .Cases({"include", "include_next"}, Kind::Include)
      .Case("error", Kind::Error)
      .Case("pragma", Kind::Pragma)
      .Default(Kind::Other);
}

StringRef logicalLine(StringRef text) {
  size_t end = text.find('\n');
  while (end != StringRef::npos && text.take_front(end).rtrim(" \t\r").ends_with("\\")) end = text.find('\n', end + 1);
  return text.take_front(end);
}

}  // namespace

std::vector<Token> Directive::condition() const {
  if (!keyword.ends_with("def") || tokens.empty()) return tokens;
  std::vector<Token> test = lex(keyword.ends_with("ndef") ? "!defined" : "defined");
  test.push_back(tokens.front());
  return test;
}

bool DirectiveScanner::feed(const Token& token) {
  if (token.startsLine) isInDirective_ = token.is("#");
  if (!isInDirective_) {
    if (directives_.empty()) {
      codeComesFirst_ = true;
    } else {
      directives_.back().codeFollows = true;
    }
    return false;
  }
  if (token.startsLine) {
    directives_.push_back({.begin = token.offset});
  } else if (directives_.back().keyword.empty()) {
    directives_.back().keyword = token.text;
    directives_.back().kind = kindOf(token.text);
  } else {
    directives_.back().tokens.push_back(token);
  }
  directives_.back().end = token.end;
  return true;
}

std::vector<Directive> DirectiveScanner::finish() && {
  for (Directive& directive : directives_) {
    if (directive.kind == Kind::Define) directive.macro = Macro::parse(directive.tokens);
  }
  return std::move(directives_);
}

void skimDirectives(StringRef text, llvm::function_ref<void(const PossibleDirective&)> visit) {
  constexpr size_t kLineLimit = 65'536;
  for (size_t hash = text.find('#'); hash != StringRef::npos; hash = text.find('#', hash + 1)) {
    StringRef line = logicalLine(text.substr(hash, kLineLimit));
    const StringRef keyword = takeWord(line);
    const StringRef before = text.take_front(hash).rtrim(" \t");
    visit({keyword, line, before.empty() || before.ends_with("\n")});
  }
}

std::optional<HeaderName> headerAt(StringRef text) {
  text = text.ltrim(" \t\\\r\n");
  if (!startsWithAny(text, {"\"", "<"})) return std::nullopt;
  return HeaderName{text.drop_front().take_until([](char c) { return c == '>' || c == '"'; }).str(), text[0] == '<'};
}

StringRef takeWord(StringRef& text) {
  const char* begin = std::find_if(text.begin(), text.end(), isWordCharacter);
  const char* end = std::find_if_not(begin, text.end(), isWordCharacter);
  text = StringRef(end, text.end() - end);
  return {begin, static_cast<size_t>(end - begin)};
}

}  // namespace cuvet
