#include "source/condition.h"

#include <llvm/ADT/StringSwitch.h>

namespace cuvet {
namespace {

/// Ranges are followed only for numbers that cannot overflow or go negative.
constexpr uint64_t kBound = uint64_t{1} << 40;

/// The preprocessor computes in intmax_t or uintmax_t.
struct Value {
  uint64_t bits = 0;
  bool isUnsigned = false;
  bool known = true;
  /// Of a value that is not known, it may be known that it lies from `bits` to here.
  std::optional<int64_t> high;

  static Value unknown() { return {0, false, false}; }
  static Value between(int64_t low, int64_t high) { return {static_cast<uint64_t>(low), false, low == high, high}; }
  static Value of(bool truth) { return {truth ? 1U : 0U}; }
  bool is(bool truth) const { return known ? (bits != 0) == truth : truth && high && bits != 0; }
  bool isBounded() const { return bits < kBound && (known || (high && *high < static_cast<int64_t>(kBound))); }
  int64_t highest() const { return high.value_or(asSigned()); }
  int64_t asSigned() const { return static_cast<int64_t>(bits); }
};

StringRef operatorOf(const Token& token) {
  return llvm::StringSwitch<StringRef>(token.text)
      .Case("and", "&&")
      .Case("or", "||")
      .Case("not", "!")
      .Case("not_eq", "!=")
      .Case("bitand", "&")
      .Case("bitor", "|")
      .Case("xor", "^")
      .Case("compl", "~")
      .Default(token.text);
}

int precedenceOf(StringRef op) {
  return llvm::StringSwitch<int>(op)
      .Cases({"*", "/", "%"}, 11)
      .Cases({"+", "-"}, 10)
      .Cases({"<<", ">>"}, 9)
      .Cases({"<", "<=", ">", ">="}, 8)
      .Cases({"==", "!="}, 7)
      .Case("&", 6)
      .Case("^", 5)
      .Case("|", 4)
      .Case("&&", 3)
      .Case("||", 2)
      .Case("?", 1)
      .Default(0);
}

Value numberFrom(StringRef text) {
  if (int64_t low = 0, high = 0;
      !text.split("..").first.getAsInteger(10, low) && !text.split("..").second.getAsInteger(10, high))
    return Value::between(low, high);
  const StringRef digits = text.rtrim("uUlLzZ");
  std::string plain = digits.str();
  llvm::erase(plain, '\'');
  Value value;
  if (StringRef(plain).getAsInteger(0, value.bits)) return Value::unknown();
  value.isUnsigned = text.drop_front(digits.size()).contains_insensitive('u') || value.asSigned() < 0;
  return value;
}

Value divide(StringRef op, Value a, Value b, bool isUnsigned) {
  if (b.bits == 0 || (!isUnsigned && a.asSigned() == INT64_MIN && b.asSigned() == -1)) return Value::unknown();
  if (isUnsigned) return {op == "/" ? a.bits / b.bits : a.bits % b.bits, true};
  return {static_cast<uint64_t>(op == "/" ? a.asSigned() / b.asSigned() : a.asSigned() % b.asSigned())};
}

Value applyToRanges(StringRef op, Value a, Value b) {
  if (!a.isBounded() || !b.isBounded()) return Value::unknown();
  if (op == ">" || op == ">=") return applyToRanges(op == ">" ? "<" : "<=", b, a);
  const auto [low, high, otherLow, otherHigh] = std::array{a.asSigned(), a.highest(), b.asSigned(), b.highest()};
  const auto decided = [](bool surely, bool surelyNot) {
    return surely || surelyNot ? Value::of(surely) : Value::unknown();
  };
  const bool apart = high < otherLow || otherHigh < low;
  if (op == "<") return decided(high < otherLow, low >= otherHigh);
  if (op == "<=") return decided(high <= otherLow, low > otherHigh);
  if (op == "==" || op == "!=") return decided(apart && op == "!=", apart && op == "==");
  if (op == "+") return Value::between(low + otherLow, high + otherHigh);
  if (op == "-" && low >= otherHigh) return Value::between(low - otherHigh, high - otherLow);
  if (op == "*" && std::min(high, otherHigh) < (1 << 22)) return Value::between(low * otherLow, high * otherHigh);
  return op == "/" && otherLow > 0 ? Value::between(low / otherHigh, high / otherLow) : Value::unknown();
}

Value apply(StringRef op, Value a, Value b) {
  if (op == "&&" && (a.is(false) || b.is(false))) return Value::of(false);
  if (op == "||" && (a.is(true) || b.is(true))) return Value::of(true);
  if (op == "&&") return a.is(true) && b.is(true) ? Value::of(true) : Value::unknown();
  if (op == "||") return a.is(false) && b.is(false) ? Value::of(false) : Value::unknown();
  if (!a.known || !b.known) return applyToRanges(op, a, b);
  if (op == "<<" || op == ">>") {
    if (b.bits >= 64) return Value::unknown();
    if (op == "<<") return {a.bits << b.bits, a.isUnsigned};
    return {a.isUnsigned ? a.bits >> b.bits : static_cast<uint64_t>(a.asSigned() >> b.bits), a.isUnsigned};
  }
  const bool isUnsigned = a.isUnsigned || b.isUnsigned;
  if (op == "/" || op == "%") return divide(op, a, b, isUnsigned);
  const std::strong_ordering order = isUnsigned ? a.bits <=> b.bits : a.asSigned() <=> b.asSigned();
  return llvm::StringSwitch<Value>(op)
      .Case("<", Value::of(order < 0))
      .Case("<=", Value::of(order <= 0))
      .Case(">", Value::of(order > 0))
      .Case(">=", Value::of(order >= 0))
      .Case("==", Value::of(order == 0))
      .Case("!=", Value::of(order != 0))
      .Case("+", {a.bits + b.bits, isUnsigned})
      .Case("-", {a.bits - b.bits, isUnsigned})
      .Case("*", {a.bits * b.bits, isUnsigned})
      .Case("&", {a.bits & b.bits, isUnsigned})
      .Case("|", {a.bits | b.bits, isUnsigned})
      .Default({a.bits ^ b.bits, isUnsigned});
}

class Parser {
 public:
  explicit Parser(ArrayRef<Token> tokens) : rest_(tokens) {}

  Value parse() {
    const Value value = binary(1, 0);
    return malformed_ || !rest_.empty() ? Value::unknown() : value;
  }

 private:
  static constexpr unsigned kDepthLimit = 256;

  StringRef peek() const {
    return rest_.empty() || rest_.front().kind == Token::Kind::Unknown ? "" : operatorOf(rest_.front());
  }

  void expect(StringRef text) {
    malformed_ |= peek() != text;
    if (!malformed_) rest_ = rest_.drop_front();
  }

  Value unary(unsigned depth) {
    malformed_ |= rest_.empty() || depth > kDepthLimit;
    if (malformed_) return Value::unknown();
    const StringRef op = peek();
    const Token& token = rest_.consume_front();
    if (op == "(") {
      const Value inner = binary(1, depth + 1);
      expect(")");
      return inner;
    }
    if (isOneOf(op, {"!", "-", "+", "~"})) {
      const Value operand = unary(depth + 1);
      if (op == "+") return operand;
      if (!operand.known) return op == "!" && operand.is(true) ? Value::of(false) : Value::unknown();
      return op == "!" ? Value::of(operand.is(false))
                       : Value{op == "-" ? -operand.bits : ~operand.bits, operand.isUnsigned};
    }
    if (token.kind == Token::Kind::Number) return numberFrom(token.text);
    if (token.isIdentifier()) return Value::of(token.is("true"));
    if (token.text.size() == 3 && token.text.front() == '\'') return {static_cast<unsigned char>(token.text[1])};
    malformed_ |= token.kind == Token::Kind::Punctuation;
    return Value::unknown();
  }

  Value choose(Value condition, unsigned depth) {
    const Value first = binary(1, depth + 1);
    expect(":");
    const Value second = binary(1, depth + 1);
    if (!condition.known) return Value::unknown();
    Value chosen = condition.is(true) ? first : second;
    chosen.isUnsigned = first.isUnsigned || second.isUnsigned;
    return chosen;
  }

  Value binary(int lowest, unsigned depth) {
    Value left = unary(depth);
    while (!malformed_ && precedenceOf(peek()) >= lowest) {
      const StringRef op = peek();
      rest_ = rest_.drop_front();
      left = op == "?" ? choose(left, depth) : apply(op, left, binary(precedenceOf(op) + 1, depth + 1));
    }
    return left;
  }

  ArrayRef<Token> rest_;
  bool malformed_ = false;
};

}  // namespace

std::optional<int64_t> valueOf(ArrayRef<Token> tokens, MacroScope& scope) {
  const Value value = Parser(expand(tokens, scope)).parse();
  return value.known ? std::optional(value.asSigned()) : std::nullopt;
}

Truth evaluate(ArrayRef<Token> tokens, MacroScope& scope) {
  const Value value = Parser(expand(tokens, scope)).parse();
  if (value.is(true)) return Truth::True;
  return value.is(false) ? Truth::False : Truth::Unknown;
}

}  // namespace cuvet
