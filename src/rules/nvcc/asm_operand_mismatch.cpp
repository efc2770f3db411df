#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

struct Register {
  char letter;
  int64_t bytes;
  bool isFloat;
};

constexpr std::array<Register, 6> kRegisters = {
    {{'h', 2, false}, {'r', 4, false}, {'l', 8, false}, {'q', 16, false}, {'f', 4, true}, {'d', 8, true}}};

/// Empty if the operand suits the constraint.
StringRef constructOf(const ASTContext& types, char letter, const Expr& operand) {
  if (letter == 'm') return "asm-operand-in-memory";
  if (letter == 'n') return operand.isEvaluatable(types) ? "" : "asm-operand-not-constant";
  const auto* wanted = std::ranges::find(kRegisters, letter, &Register::letter);
  const QualType type = operand.getType();
  if (wanted == kRegisters.end() || !type->isScalarType() || type->isIncompleteType()) return "";
  if (types.getTypeSizeInChars(type).getQuantity() != wanted->bytes) return "asm-operand-of-other-size";
  if (type->isFloatingType() == wanted->isFloat) return "";
  return wanted->isFloat ? "asm-integer-for-float" : "asm-float-for-integer";
}

void checkOperand(AstContext& context, StringRef constraint, const Expr& operand, const Place& place) {
  const StringRef letters = constraint.ltrim("=+&");
  if (letters.size() != 1 || operand.containsErrors() || operand.isInstantiationDependent()) return;
  const StringRef construct = constructOf(context.unit.context(), letters.front(), operand);
  if (construct.empty()) return;
  PassSet where = refusing(context, construct);
  const QualType type = operand.getType();
  // On Windows it may have 32 bits.
  if (type->isSpecificBuiltinType(BuiltinType::Long) || type->isSpecificBuiltinType(BuiltinType::ULong))
    where -= context.passes.windows;
  std::string message =
      fmt("the constraint \"{0}\" does not take a `{1}`", letters, type.getUnqualifiedType().getAsString());
  if (letters == "n") message = "the constraint \"n\" needs a constant";
  if (letters == "m") message = "PTX has no constraint \"m\"";
  context.report(operand.getBeginLoc(), where, message, place.function);
}

void check(AstContext& context) {
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place& place) {
    if (!context.isEmittedOnDevice(place)) return;
    for (unsigned index = 0; index < statement.getNumOutputs(); ++index)
      checkOperand(context, statement.getOutputConstraint(index), *statement.getOutputExpr(index), place);
    for (unsigned index = 0; index < statement.getNumInputs(); ++index)
      checkOperand(context, statement.getInputConstraint(index), *statement.getInputExpr(index), place);
  });
}

const AstRule kRule("asm-operand-mismatch", check);

}  // namespace
}  // namespace cuvet
