#include <deque>

#include <llvm/ADT/StringMap.h>

#include "source/condition.h"

namespace cuvet {
namespace {

constexpr size_t kTokenBudget = 100'000;
constexpr unsigned kDepthLimit = 200;
const Token kUnknown{"?", 0, 0, Token::Kind::Unknown};

Token tokenFor(Truth truth) {
  return truth == Truth::Unknown ? kUnknown : Token{truth == Truth::True ? "1" : "0", 0, 0, Token::Kind::Number};
}

class Expander {
 public:
  explicit Expander(MacroScope& scope) : scope_(scope) {}

  std::vector<Token> run(ArrayRef<Token> tokens) {
    Queue input;
    for (const Token& token : tokens) input.push_back({token, nullptr});
    std::vector<Token> output;
    for (const Pending& pending : expandAll(std::move(input), 0)) output.push_back(pending.token);
    return failed_ ? std::vector{kUnknown} : output;
  }

 private:
  /// The macros whose expansion produced a token, which therefore do not expand it again.
  struct Ancestry {
    StringRef macro;
    const Ancestry* parent;
  };
  struct Pending {
    Token token;
    const Ancestry* ancestry;
  };
  using Queue = std::deque<Pending>;

  static bool isHidden(const Pending& pending) {
    for (const Ancestry* link = pending.ancestry; link != nullptr; link = link->parent) {
      if (link->macro == pending.token.text) return true;
    }
    return false;
  }

  static bool callFollows(const Queue& input) { return !input.empty() && input.front().token.is("("); }

  /// Takes `( a, b )` off the front. Commas after the first `limit` arguments do not separate.
  std::vector<Queue> takeArguments(Queue& input, size_t limit) {
    std::vector<Queue> arguments(1);
    input.pop_front();
    for (int depth = 1; !input.empty();) {
      const Pending next = input.front();
      input.pop_front();
      depth += static_cast<int>(next.token.is("(")) - static_cast<int>(next.token.is(")"));
      if (depth == 0) return arguments;
      if (depth == 1 && next.token.is(",") && arguments.size() < limit) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(next);
      }
    }
    failed_ = true;
    return arguments;
  }

  Token takeDefined(Queue& input) {
    Queue operand = callFollows(input) ? takeArguments(input, 1).front() : Queue();
    if (operand.empty() && !input.empty()) {
      operand.push_back(input.front());
      input.pop_front();
    }
    if (operand.size() != 1 || !operand.front().token.isIdentifier()) return kUnknown;
    const StringRef name = operand.front().token.text;
    return tokenFor(name == "__has_include" ? Truth::True : scope_.lookup(name).defined);
  }

  Token takeHasInclude(Queue& input, unsigned depth) {
    Queue operand = takeArguments(input, 1).front();
    if (!operand.empty() && operand.front().token.isIdentifier()) operand = expandAll(std::move(operand), depth + 1);
    std::vector<Token> tokens;
    for (const Pending& pending : operand) tokens.push_back(pending.token);
    const auto header = HeaderName::parse(tokens);
    return header ? tokenFor(scope_.hasInclude(*header)) : kUnknown;
  }

  static Token stringify(const Queue& argument) {
    std::string text;
    for (const Pending& pending : argument)
      text += (pending.token.followsSpace && !text.empty() ? " " : "") + pending.token.text.str();
    return {intern("\"" + text + "\""), 0, 0, Token::Kind::Literal};
  }

  static void paste(Token& left, const Token& right) {
    if (left.kind == Token::Kind::Unknown || right.kind == Token::Kind::Unknown || left.text.contains("..") ||
        right.text.contains("..")) {
      left = kUnknown;
      return;
    }
    const std::vector<Token> joined = lex(intern((left.text + right.text).str()));
    const bool followsSpace = left.followsSpace;
    left = joined.size() == 1 ? joined.front() : kUnknown;
    left.followsSpace = followsSpace;
  }

  Queue substitute(const Macro& macro, const std::vector<Queue>& arguments, const Ancestry* ancestry, unsigned depth) {
    const auto argumentFor = [&](const Token& token) -> const Queue* {
      const size_t position = llvm::find(macro.parameters, token.text) - macro.parameters.begin();
      return position < macro.parameters.size() ? &arguments[position] : nullptr;
    };
    Queue result;
    bool leftIsEmpty = true;
    for (size_t index = 0; index < macro.body.size(); ++index) {
      const Token& token = macro.body[index];
      if (token.is("##")) continue;
      failed_ |= token.is("__VA_OPT__");
      const bool pastesLeft = index > 0 && macro.body[index - 1].is("##");
      const Token* next = index + 1 < macro.body.size() ? &macro.body[index + 1] : nullptr;
      Queue piece = {{token, ancestry}};
      if (token.is("#") && next != nullptr && argumentFor(*next) != nullptr) {
        piece = {{stringify(*argumentFor(macro.body[++index])), ancestry}};
      } else if (const Queue* argument = argumentFor(token)) {
        piece = pastesLeft || (next != nullptr && next->is("##")) ? *argument : expandAll(*argument, depth + 1);
      }
      if (!piece.empty()) piece.front().token.followsSpace = token.followsSpace;
      const bool joins = pastesLeft && !leftIsEmpty;
      leftIsEmpty = piece.empty() && !joins;
      if (joins && result.back().token.is(",")) {
        if (piece.empty()) result.pop_back();
      } else if (joins && !piece.empty()) {
        paste(result.back().token, piece.front().token);
        result.back().ancestry = ancestry;
        piece.pop_front();
      }
      llvm::append_range(result, piece);
    }
    return result;
  }

  /// Puts the replacement of `name` at the front of `input`, or returns the token that stands for it.
  std::optional<Token> replace(const Pending& name, Queue& input, unsigned depth) {
    if (name.token.is("defined")) return takeDefined(input);
    if (name.token.is("__has_include") && callFollows(input)) return takeHasInclude(input, depth);
    const MacroState state = scope_.lookup(name.token.text);
    if (state.defined == Truth::False) return name.token;
    if (state.definition == nullptr) {
      if (callFollows(input)) takeArguments(input, 1);
      return kUnknown;
    }
    const Macro& macro = *state.definition;
    std::vector<Queue> arguments;
    if (macro.isFunction) {
      if (!callFollows(input)) return name.token;
      arguments = takeArguments(input, macro.isVariadic ? macro.parameters.size() : SIZE_MAX);
      if (arguments.size() > std::max<size_t>(macro.parameters.size(), 1)) return kUnknown;
      arguments.resize(macro.parameters.size());
    }
    Queue replacement = substitute(macro, arguments, &ancestries_.emplace_back(macro.name, name.ancestry), depth);
    // A space counts in a computed #include, and the one after a macro's name in its definition is not the user's.
    if (!replacement.empty()) replacement.front().token.followsSpace = name.token.followsSpace;
    spent_ += replacement.size() + 1;
    input.insert(input.begin(), replacement.begin(), replacement.end());
    return std::nullopt;
  }

  Queue expandAll(Queue input, unsigned depth) {
    Queue output;
    while (!input.empty() && !(failed_ |= depth > kDepthLimit || spent_ > kTokenBudget)) {
      const Pending next = input.front();
      input.pop_front();
      if (!next.token.isIdentifier() || isHidden(next)) {
        output.push_back(next);
      } else if (const auto token = replace(next, input, depth)) {
        output.push_back({*token, next.ancestry});
      }
    }
    return output;
  }

  MacroScope& scope_;
  std::deque<Ancestry> ancestries_;
  size_t spent_ = 0;
  bool failed_ = false;
};

}  // namespace

std::optional<Macro> Macro::parse(ArrayRef<Token> tokens) {
  if (tokens.empty() || !tokens.front().isIdentifier()) return std::nullopt;
  Macro macro{tokens.front().text};
  size_t bodyStart = 1;
  if (tokens.size() > 1 && tokens[1].is("(") && !tokens[1].followsSpace) {
    const size_t close = closingBracket(tokens, 1);
    if (close == tokens.size()) return std::nullopt;
    macro.isFunction = true;
    for (size_t index = 2; index < close; ++index) {
      if (tokens[index].isIdentifier()) macro.parameters.push_back(tokens[index].text);
      if (!tokens[index].is("...")) continue;
      macro.isVariadic = true;
      if (!tokens[index - 1].isIdentifier()) macro.parameters.emplace_back("__VA_ARGS__");
    }
    bodyStart = close + 1;
  }
  macro.body = tokens.drop_front(bodyStart);
  return macro;
}

const Macro* Macro::fromText(StringRef definition) {
  static llvm::StringMap<std::optional<Macro>> macros;
  const auto [entry, isNew] = macros.try_emplace(definition);
  std::optional<Macro>& macro = entry->second;
  if (isNew) macro = parse(lex(entry->first()));
  return macro ? &*macro : nullptr;
}

std::optional<HeaderName> HeaderName::parse(ArrayRef<Token> tokens) {
  if (tokens.empty()) return std::nullopt;
  if (tokens.front().text.starts_with("\"")) return HeaderName{tokens.front().text.trim('"').str(), false};
  if (!tokens.front().is("<")) return std::nullopt;
  HeaderName header{"", true};
  for (const Token& token : tokens.drop_front()) {
    if (token.is(">")) return header;
    if (token.kind == Token::Kind::Unknown) break;
    header.name += (token.followsSpace && !header.name.empty() ? " " : "") + token.text.str();
  }
  return std::nullopt;
}

std::vector<Token> expand(ArrayRef<Token> tokens, MacroScope& scope) { return Expander(scope).run(tokens); }

}  // namespace cuvet
