#include "jobs/prune/formula.h"

namespace cuvet::prune {
namespace {

constexpr unsigned kDepthLimit = 64;

std::vector<ArrayRef<Token>> splitAt(ArrayRef<Token> tokens, std::initializer_list<StringRef> operators) {
  std::vector<ArrayRef<Token>> pieces;
  size_t start = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (tokens[index].is("(")) {
      index = closingBracket(tokens, index);
    } else if (isOneOf(tokens[index].text, operators)) {
      pieces.push_back(tokens.slice(start, index - start));
      start = index + 1;
    }
  }
  pieces.push_back(tokens.drop_front(start));
  return pieces;
}

/// Whether a `!` before these tokens applies to them all.
bool isOneOperand(ArrayRef<Token> tokens) {
  tokens = tokens.drop_while([](const Token& token) { return isOneOf(token.text, {"!", "not", "defined"}); });
  if (!tokens.empty() && !tokens.front().is("(")) tokens = tokens.drop_front();
  return tokens.empty() || (tokens.front().is("(") && closingBracket(tokens, 0) == tokens.size() - 1);
}

}  // namespace

Formula Formula::parse(ArrayRef<Token> tokens, unsigned depth) {
  Formula formula{Kind::Term, tokens};
  if (tokens.size() < 2 || depth > kDepthLimit || splitAt(tokens, {"?", ","}).size() > 1) return formula;
  for (const Kind kind : {Kind::Any, Kind::All}) {
    const auto pieces = kind == Kind::Any ? splitAt(tokens, {"||", "or"}) : splitAt(tokens, {"&&", "and"});
    if (pieces.size() == 1) continue;
    if (llvm::any_of(pieces, [](ArrayRef<Token> piece) { return piece.empty(); })) return formula;
    formula.kind = kind;
    for (const ArrayRef<Token> piece : pieces) formula.operands.push_back(parse(piece, depth + 1));
    return formula;
  }
  if (isOneOf(tokens.front().text, {"!", "not"}) && isOneOperand(tokens))
    return {Kind::Not, tokens, {parse(tokens.drop_front(), depth + 1)}};
  if (tokens.front().is("(") && closingBracket(tokens, 0) == tokens.size() - 1) {
    formula = parse(tokens.drop_front().drop_back(), depth + 1);
    formula.tokens = tokens;
  }
  return formula;
}

}  // namespace cuvet::prune
