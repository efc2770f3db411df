#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

/// A constant of the project's that has storage on the host alone.
const VarDecl* hostConstantIn(const AstContext& context, const Expr& expression) {
  const VarDecl* variable = variableHolding(expression);
  const bool isHosts = variable != nullptr && variable->isFileVarDecl() && !variable->isInvalidDecl() &&
                       llvm::none_of(variable->redecls(), [](const Decl* one) { return one->hasAttr<AnnotateAttr>(); });
  return isHosts && variable->getType().isConstant(context.unit.context()) &&
                 context.unit.isInProject(variable->getLocation())
             ? variable
             : nullptr;
}

bool runsOnDevice(const AstContext& context, const Expr& expression, const Place& place) {
  return context.isEmittedOnDevice(place) && spacesOf(*place.function).runsOnDevice() &&
         !place.function->isConstexpr() && !expression.isInstantiationDependent() && !expression.containsErrors();
}

void checkElement(AstContext& context, const ArraySubscriptExpr& element, const Place& place) {
  const VarDecl* table = hostConstantIn(context, element);
  if (table == nullptr || !runsOnDevice(context, element, place) ||
      element.getIdx()->isEvaluatable(context.unit.context()))
    return;
  context.report(element.getBeginLoc(), refusing(context, "device-indexes-host-constant"),
                 fmt("device code indexes the host's array `{0}` at run time", table->getName()), place.function);
}

void checkArguments(AstContext& context, const CallExpr& call, const Place& place) {
  for (const Expr* argument : call.arguments()) {
    // An argument that is still an lvalue is bound to a reference.
    if (!argument->isLValue() || !argument->getType()->isArithmeticType() || isa<CXXDefaultArgExpr>(argument)) continue;
    const VarDecl* constant = hostConstantIn(context, *argument);
    if (constant == nullptr || !isa<DeclRefExpr>(argument->IgnoreParens()) || !runsOnDevice(context, call, place) ||
        call.getDirectCallee() == nullptr || call.getDirectCallee()->isConstexpr())
      continue;
    context
        .report(argument->getBeginLoc(), refusing(context, "device-refers-to-host-constant"),
                fmt("device code passes the host's constant `{0}` by reference", constant->getName()), place.function)
        .help = "pass a copy, such as `+name`, or take the parameter by value";
  }
}

void check(AstContext& context) {
  context.nodes.forEach<ArraySubscriptExpr>(
      [&](const ArraySubscriptExpr& element, const Place& place) { checkElement(context, element, place); });
  context.nodes.forEach<CallExpr>(
      [&](const CallExpr& call, const Place& place) { checkArguments(context, call, place); });
}

const AstRule kRule("host-constant-in-device-code", check);

}  // namespace
}  // namespace cuvet
