#include "jobs/port/ptx.h"

#include <map>

#include <re2/re2.h>

#include "jobs/port/portable_forms.h"

namespace cuvet {
namespace {

std::string bracketed(const std::string& expression) {
  static const RE2 kPlain(R"([\w.:]+)", RE2::Latin1);
  return RE2::FullMatch(expression, kPlain) ? expression : "(" + expression + ")";
}

/// An instruction with its operands taken out.
class Instruction {
 public:
  Instruction(StringRef name, ArrayRef<AsmOperand> operands) : name_(name), operands_(operands), shape_(name) {}

  bool read(StringRef text) {
    static const RE2 kPart(
        R"(^\s*(?:\[\s*%(\d{1,2})\s*(?:\+\s*(-?\d+|%\d{1,2})\s*)?\]|%(\d{1,2})|(-?(?:0x[[:xdigit:]]+|[1-9]\d*|0))U?\b|%?(%[a-z][\w.]*)|([{},])))",
        RE2::Latin1);
    if (!text.empty()) shape_ += " ";
    re2::StringPiece rest(text.data(), text.size());
    for (std::string base, offset, operand, number, special, mark; !rest.empty();) {
      if (!RE2::Consume(&rest, kPart, &base, &offset, &operand, &number, &special, &mark)) return false;
      if ((!base.empty() && !addAddress(base, offset)) || (!operand.empty() && !addOperand(operand))) return false;
      if (!number.empty()) addValue(number);
      shape_ += special + mark;
    }
    return true;
  }

  std::optional<std::string> expression(bool isVolatile) const {
    const auto form = portableFormOfPtx(shape_, isVolatile);
    const auto type = typeInCxx();
    if (!form || !type) return std::nullopt;
    std::string text;
    for (size_t index = 0; index < form->size(); ++index)
      text += (*form)[index] == '$' ? fill((*form)[++index], *type) : form->substr(index, 1);
    return text;
  }

 private:
  const AsmOperand* operandAt(const std::string& number) const {
    const size_t position = std::stoul(number);
    return position < operands_.size() ? &operands_[position] : nullptr;
  }

  void addValue(std::string value) {
    values_.push_back(std::move(value));
    shape_ += "_";
  }

  bool addOperand(const std::string& number) {
    const AsmOperand* operand = operandAt(number);
    if (operand == nullptr) return false;
    kinds_ += StringRef(operand->constraint).ltrim("=+&");
    addValue(bracketed(operand->expression));
    return true;
  }

  /// An address of 32 bits is one in shared memory, which C++ cannot follow.
  bool addAddress(const std::string& base, const std::string& offset) {
    const AsmOperand* pointer = operandAt(base);
    const AsmOperand* distance = offset.starts_with("%") ? operandAt(offset.substr(1)) : nullptr;
    if (pointer == nullptr || pointer->constraint != "l" || (offset.starts_with("%") && distance == nullptr))
      return false;
    address_ = bracketed(pointer->expression);
    if (!offset.empty())
      address_ =
          fmt("((const char*){0} + {1})", address_, distance != nullptr ? bracketed(distance->expression) : offset);
    shape_ += "[]";
    return true;
  }

  /// Nothing where the instruction would take a float's bits for an integer's, or the other way round.
  std::optional<StringRef> typeInCxx() const {
    static const std::map<StringRef, StringRef> kTypes = {
        {"u8", "unsigned char"}, {"s8", "signed char"}, {"u16", "unsigned short"},     {"s16", "short"},
        {"u32", "unsigned"},     {"s32", "int"},        {"u64", "unsigned long long"}, {"s64", "long long"},
        {"f32", "float"},        {"f64", "double"}};
    std::string suffix = name_.rsplit('.').second.str();
    const bool areFloats = !kinds_.empty() && kinds_.find_first_not_of("fd") == std::string::npos;
    if (suffix.starts_with("b")) suffix.front() = areFloats && !address_.empty() ? 'f' : 'u';
    const bool fits = suffix.starts_with("f") ? areFloats : kinds_.find_first_not_of("hrln") == std::string::npos;
    if (!fits) return std::nullopt;
    const auto type = kTypes.find(suffix);
    if (type != kTypes.end()) return type->second;
    return !suffix.empty() && llvm::isDigit(suffix.back()) && !values_.empty() ? std::nullopt
                                                                               : std::optional<StringRef>("");
  }

  std::string fill(char hole, StringRef type) const {
    if (hole == 'T') return type.str();
    if (hole == 'A') return address_;
    return hole == '*' ? llvm::join(values_, ", ") : values_[hole - '0'];
  }

  StringRef name_;
  ArrayRef<AsmOperand> operands_;
  std::string shape_;
  Strings values_;
  /// The constraints of those that are operands of the statement.
  std::string kinds_;
  std::string address_;
};

}  // namespace

std::optional<std::string> expressionForPtx(StringRef ptx, ArrayRef<AsmOperand> operands, bool isVolatile) {
  ptx = ptx.trim();
  if (ptx.starts_with("{") && ptx.ends_with("}")) ptx = ptx.drop_front().drop_back().trim();
  if (!ptx.consume_back(";") || ptx.contains(';')) return std::nullopt;
  const StringRef name = ptx.take_until(llvm::isSpace);
  Instruction instruction(name, operands);
  return instruction.read(ptx.drop_front(name.size()).trim()) ? instruction.expression(isVolatile) : std::nullopt;
}

}  // namespace cuvet
