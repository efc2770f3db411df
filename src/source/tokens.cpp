#include "source/tokens.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/StringSaver.h>
#include <re2/re2.h>

namespace cuvet {
namespace {

const clang::LangOptions& cudaCxx() {
  static const clang::LangOptions kOptions = [] {
    clang::LangOptions options;
    options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.CPlusPlus17 = true;
    options.LineComment = options.RawStringLiterals = options.DollarIdents = options.CUDA = true;
    return options;
  }();
  return kOptions;
}

Token::Kind kindOf(const clang::Token& raw) {
  if (raw.is(clang::tok::raw_identifier)) return Token::Kind::Identifier;
  if (raw.is(clang::tok::numeric_constant)) return Token::Kind::Number;
  if (raw.is(clang::tok::comment)) return Token::Kind::Comment;
  return raw.isLiteral() ? Token::Kind::Literal : Token::Kind::Punctuation;
}

/// Clang counts a continuation that comes just before a token as part of it.
void dropContinuations(Token& token) {
  static const RE2 kContinuation(R"(\\[ \t]*\r?\n)", RE2::Latin1);
  re2::StringPiece rest(token.text.data(), token.text.size());
  while (RE2::Consume(&rest, kContinuation)) token.offset = token.end - rest.size();
  std::string clean(rest.data(), rest.size());
  RE2::GlobalReplace(&clean, kContinuation, "");
  token.text = intern(clean);
}

}  // namespace

void forEachToken(StringRef text, bool withComments, llvm::function_ref<void(const Token&)> visit) {
  clang::Lexer lexer(clang::SourceLocation(), cudaCxx(), text.begin(), text.begin(), text.end());
  lexer.SetCommentRetentionState(withComments);
  clang::Token raw;
  for (lexer.LexFromRawLexer(raw); raw.isNot(clang::tok::eof); lexer.LexFromRawLexer(raw)) {
    const auto end = static_cast<unsigned>(lexer.getBufferLocation() - text.begin());
    const unsigned offset = end - raw.getLength();
    Token token{text.slice(offset, end), offset, end, kindOf(raw), raw.isAtStartOfLine(), raw.hasLeadingSpace()};
    if (raw.needsCleaning()) dropContinuations(token);
    visit(token);
  }
}

std::vector<Token> lex(StringRef text, bool withComments) {
  std::vector<Token> tokens;
  forEachToken(text, withComments, [&](const Token& token) { tokens.push_back(token); });
  return tokens;
}

size_t closingBracket(ArrayRef<Token> tokens, size_t open) {
  int depth = 0;
  for (size_t index = open; index < tokens.size(); ++index) {
    if (tokens[index].kind != Token::Kind::Punctuation) continue;
    if (isOneOf(tokens[index].text, {"(", "[", "{"})) ++depth;
    if (isOneOf(tokens[index].text, {")", "]", "}"}) && --depth == 0) return index;
  }
  return tokens.size();
}

StringRef intern(StringRef text) {
  static llvm::BumpPtrAllocator allocator;
  static llvm::UniqueStringSaver saver(allocator);
  return saver.save(text);
}

}  // namespace cuvet
