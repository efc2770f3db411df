#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// How a type that is `long` here was written, which decides what it is on Windows.
enum class Spelt : uint8_t { NotLong, Long, FixedWidth, Unknown };

Spelt spellingOf(const AstContext& context, QualType type) {
  if (type.isNull() ||
      (!type->isSpecificBuiltinType(BuiltinType::Long) && !type->isSpecificBuiltinType(BuiltinType::ULong)))
    return Spelt::NotLong;
  for (;; type = type.getSingleStepDesugaredType(context.unit.context())) {
    if (isa<BuiltinType>(type)) return Spelt::Long;
    const auto* alias = dyn_cast<TypedefType>(type);
    if (alias == nullptr && !isa<UsingType, ParenType>(type)) return Spelt::Unknown;
    if (alias != nullptr && !context.unit.isInProject(alias->getDecl()->getLocation()))
      return alias->getDecl()->getName().contains("64") ? Spelt::FixedWidth : Spelt::Unknown;
  }
}

/// Arithmetic loses typedefs, so only the type of something named can be trusted.
Spelt spellingOf(const AstContext& context, const Expr* expression) {
  expression = expression->IgnoreParenImpCasts();
  const auto* literal = dyn_cast<IntegerLiteral>(expression);
  if (literal != nullptr &&
      (literal->getValue().getActiveBits() > 31 || !context.unit.isSpeltInProject(literal->getLocation())))
    return Spelt::Unknown;
  return isa<DeclRefExpr, MemberExpr, ArraySubscriptExpr, ExplicitCastExpr, IntegerLiteral>(expression)
             ? spellingOf(context, expression->getType())
             : Spelt::Unknown;
}

bool differOnWindows(Spelt a, Spelt b) {
  return (a == Spelt::Long && b == Spelt::FixedWidth) || (a == Spelt::FixedWidth && b == Spelt::Long);
}

void checkCall(AstContext& context, const CallExpr& call) {
  const FunctionDecl* callee = call.getDirectCallee();
  const auto* name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (callee == nullptr || name == nullptr || isa<CXXOperatorCallExpr>(call)) return;
  if (isOneOf(factName(*callee), {"std::min", "std::max"}) && call.getNumArgs() == 2 &&
      !name->hasExplicitTemplateArgs() &&
      differOnWindows(spellingOf(context, call.getArg(0)), spellingOf(context, call.getArg(1)))) {
    context.report(name->getLocation(), context.passes.windows,
                   fmt("`{0}` gets a `long` and a 64-bit integer, which differ on Windows", factName(*callee)));
  }
  if (callee->isTemplateInstantiation() ||
      !callee->getDeclContext()->getRedeclContext()->lookup(callee->getDeclName()).isSingleResult())
    return;
  for (const auto [argument, parameter] : llvm::zip(call.arguments(), callee->parameters())) {
    const Expr* written = argument->IgnoreParenImpCasts();
    if (!isa<DeclRefExpr, MemberExpr, UnaryOperator>(written)) continue;
    if (differOnWindows(spellingOf(context, written->getType()->getPointeeType()),
                        spellingOf(context, parameter->getType()->getPointeeType()))) {
      context.report(written->getBeginLoc(), context.passes.windows,
                     "pointers to `long` and to a 64-bit integer do not convert on Windows");
    }
  }
}

void checkTensorAccess(AstContext& context) {
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  for (size_t index = 2; index + 1 < tokens.size(); ++index) {
    if (tokens[index].isNot(tok::kw_long) || tokens[index - 1].isNot(tok::less) ||
        tokens[index - 2].isNot(tok::identifier) || !tokens[index + 1].isOneOf(tok::greater, tok::comma))
      continue;
    const StringRef member = tokens[index - 2].getIdentifierInfo()->getName();
    if (!member.ends_with("data_ptr") && !member.contains("accessor")) continue;
    context
        .report(tokens[index].getLocation(), context.passes.windows,
                fmt("PyTorch has no `{0}<long>` on Windows", member))
        .fix = replaceToken(context, tokens[index].getLocation(), "int64_t");
  }
}

void check(AstContext& context) {
  const PassSet& windows = context.passes.windows;
  if (windows.empty()) return;
  checkTensorAccess(context);
  const auto isWritten = [](const Place& place) {
    return place.function == nullptr || !place.function->isTemplateInstantiation();
  };
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place& place) {
    for (unsigned index = 0; isWritten(place) && index < statement.getNumOutputs() + statement.getNumInputs();
         ++index) {
      const bool isOutput = index < statement.getNumOutputs();
      const Expr* operand =
          isOutput ? statement.getOutputExpr(index) : statement.getInputExpr(index - statement.getNumOutputs());
      const std::string constraint = isOutput ? statement.getOutputConstraint(index)
                                              : statement.getInputConstraint(index - statement.getNumOutputs());
      if (constraint.ends_with("l") && spellingOf(context, operand) == Spelt::Long) {
        context.report(operand->getBeginLoc(), windows & context.passes.device,
                       "the constraint \"l\" needs 64 bits, and `long` has 32 on Windows");
      }
    }
  });
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    if (isWritten(place)) checkCall(context, call);
  });
  context.nodes.forEach<BinaryOperator>([&](const BinaryOperator& shift, const Place& place) {
    if (!shift.isShiftOp() || !isWritten(place) || shift.isValueDependent() ||
        spellingOf(context, shift.getLHS()) != Spelt::Long)
      return;
    const auto count = shift.getRHS()->getIntegerConstantExpr(context.unit.context());
    if (!count || *count < 32) return;
    Finding& finding = context.report(shift.getOperatorLoc(), windows,
                                      "this shifts a `long` by 32 bits or more, which is all that it has on Windows");
    finding.severity = Severity::Warning;
    auto literal =
        isa<IntegerLiteral>(shift.getLHS()) ? Editor::at(context, shift.getLHS()->getBeginLoc()) : std::nullopt;
    if (literal)
      finding.fix = literal
                        ->replace(0, 0,
                                  (*literal)[0].text.rtrim("uUlL").str() +
                                      (shift.getLHS()->getType()->isUnsignedIntegerType() ? "ULL" : "LL"))
                        .finish();
  });
  context.nodes.forEach<ExplicitCastExpr>([&](const ExplicitCastExpr& cast, const Place& place) {
    if (!isWritten(place) || cast.getCastKind() != CK_PointerToIntegral ||
        spellingOf(context, cast.getTypeAsWritten()) != Spelt::Long)
      return;
    context.report(cast.getBeginLoc(), windows, "a pointer does not fit in a `long` on Windows").severity =
        Severity::Warning;
  });
}

const AstRule kRule("long-is-32-bits", check);

}  // namespace
}  // namespace cuvet
