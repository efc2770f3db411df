#include "jobs/port/by_component.h"

#include <map>

namespace cuvet {
namespace {

/// An expression for each component, or one for a scalar. It is empty if it is not understood.
using Value = Strings;

std::string combined(StringRef symbol, std::string left, std::string right) {
  if (isOneOf(symbol, {"+", "*", "&", "|", "^"}) && right < left) std::swap(left, right);
  return fmt("({0}{1}{2})", left, symbol, right);
}

/// The parts between the separators that stand outside all brackets.
std::vector<ArrayRef<Token>> splitAt(ArrayRef<Token> tokens, StringRef separator) {
  std::vector<ArrayRef<Token>> parts;
  size_t start = 0;
  for (size_t index = 0; index < tokens.size(); ++index) {
    if (isOneOf(tokens[index].text, {"(", "{", "["})) index = closingBracket(tokens, index);
    if (index == tokens.size() || !tokens[index].is(separator)) continue;
    parts.push_back(tokens.slice(start, index - start));
    start = index + 1;
  }
  if (start < tokens.size()) parts.push_back(tokens.drop_front(start));
  return parts;
}

bool isBracketed(ArrayRef<Token> tokens) {
  return !tokens.empty() && isOneOf(tokens.front().text, {"(", "{"}) && closingBracket(tokens, 0) + 1 == tokens.size();
}

class Interpreter {
 public:
  explicit Interpreter(const VectorOperator& definition)
      : definition_(definition), components_(StringRef("xyzw").take_front(definition.vector.back() - '0')) {
    for (const VectorOperator::Operand& operand : definition.operands) {
      Value& value = variables_[operand.name];
      if (!operand.isVector) value.push_back(operand.name.str());
      if (!operand.isVector) continue;
      for (const char component : components_) value.push_back(fmt("{0}.{1}", operand.name, component));
    }
  }

  bool worksByComponent() {
    const Value wanted = byComponent();
    const std::map<StringRef, Value> initial = variables_;
    for (const ArrayRef<Token> statement : splitAt(definition_.body, ";")) {
      if (returned_ || !run(statement)) return false;
    }
    if (returned_ ? *returned_ != wanted : !definition_.assigns) return false;
    return llvm::all_of(definition_.operands, [&](const VectorOperator::Operand& operand) {
      const Value& now = variables_[operand.name];
      if (definition_.assigns && &operand == definition_.operands.data()) return operand.isWritable && now == wanted;
      return !operand.isWritable || now == initial.at(operand.name);
    });
  }

 private:
  Value byComponent() {
    const auto operandAt = [&](size_t position, size_t component) {
      const Value& value = variables_[definition_.operands[position].name];
      return value[std::min(component, value.size() - 1)];
    };
    Value result;
    for (size_t component = 0; component < components_.size(); ++component) {
      const bool isUnary = definition_.operands.size() == 1;
      result.push_back(isUnary ? definition_.symbol.str() + operandAt(0, component)
                               : combined(definition_.symbol, operandAt(0, component), operandAt(1, component)));
    }
    return result;
  }

  bool namesType(StringRef word) const { return llvm::is_contained(definition_.typeNames, word); }

  /// The component or scalar that `tokens` name.
  std::string* scalarNamed(ArrayRef<Token> tokens) {
    const auto found = tokens.empty() ? variables_.end() : variables_.find(tokens.front().text);
    if (found == variables_.end()) return nullptr;
    Value& value = found->second;
    if (tokens.size() == 1) return value.size() == 1 ? value.data() : nullptr;
    if (tokens.size() != 3 || !tokens[1].is(".") || tokens[2].text.size() != 1) return nullptr;
    const size_t component = components_.find(tokens[2].text);
    return component < value.size() ? &value[component] : nullptr;
  }

  /// Nothing but one `symbol` is needed of it, so anything else is not understood.
  std::string scalarOf(ArrayRef<Token> tokens) {
    while (isBracketed(tokens)) tokens = tokens.drop_front().drop_back();
    if (const std::string* scalar = scalarNamed(tokens)) return *scalar;
    const std::vector<ArrayRef<Token>> sides = splitAt(tokens, definition_.symbol);
    const std::string* right = sides.size() == 2 ? scalarNamed(sides[1]) : nullptr;
    if (right == nullptr) return "?";
    if (sides[0].empty()) return definition_.symbol.str() + *right;
    const std::string* left = scalarNamed(sides[0]);
    return left == nullptr ? "?" : combined(definition_.symbol, *left, *right);
  }

  /// A variable, `make_T(...)`, `T{...}` or `{...}`.
  Value vectorOf(ArrayRef<Token> tokens) {
    if (tokens.size() == 1) return variables_.contains(tokens.front().text) ? variables_[tokens.front().text] : Value();
    if (tokens.empty()) return {};
    StringRef maker = tokens.front().text;
    maker.consume_front("make_");
    if (namesType(maker)) {
      tokens = tokens.drop_front();
    } else if (!tokens.front().is("{")) {
      return {};
    }
    if (!isBracketed(tokens)) return {};
    Value value;
    for (const ArrayRef<Token> part : splitAt(tokens.drop_front().drop_back(), ",")) value.push_back(scalarOf(part));
    return llvm::is_contained(value, "?") ? Value() : value;
  }

  bool declare(ArrayRef<Token> tokens) {
    const StringRef name = tokens.consume_front().text;
    if (!tokens.empty() && tokens.front().is("=")) tokens = tokens.drop_front();
    Value value = tokens.empty() ? Value(components_.size(), "?") : vectorOf(tokens);
    return !value.empty() && variables_.emplace(name, std::move(value)).second;
  }

  bool run(ArrayRef<Token> statement) {
    if (statement.size() > 1 && statement.front().is("const")) statement = statement.drop_front();
    if (statement.size() < 2) return statement.empty();
    if (statement.front().is("return")) {
      returned_ = vectorOf(statement.drop_front());
      return true;
    }
    if (namesType(statement.front().text) && statement[1].isIdentifier()) return declare(statement.drop_front());
    if (statement[1].is("=") && variables_.contains(statement.front().text)) {
      const Value value = vectorOf(statement.drop_front(2));
      variables_[statement.front().text] = value;
      return !value.empty();
    }
    constexpr size_t kComponentLength = 3;
    std::string* target = scalarNamed(statement.take_front(kComponentLength));
    if (target == nullptr || statement.size() <= kComponentLength) return false;
    StringRef symbol = statement[kComponentLength].text;
    const std::string value = scalarOf(statement.drop_front(kComponentLength + 1));
    if (!symbol.consume_back("=") || value == "?") return false;
    *target = symbol.empty() ? value : combined(symbol, *target, value);
    return true;
  }

  const VectorOperator& definition_;
  StringRef components_;
  std::map<StringRef, Value> variables_;
  std::optional<Value> returned_;
};

}  // namespace

bool worksByComponent(const VectorOperator& definition) { return Interpreter(definition).worksByComponent(); }

}  // namespace cuvet
