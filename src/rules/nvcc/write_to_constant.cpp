#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

void checkWrite(AstContext& context, const Expr& written, const Place& place) {
  const VarDecl* variable = variableHolding(written);
  if (variable == nullptr || !hasSpace(*variable, "constant") || !context.isEmittedOnDevice(place)) return;
  const bool isWhole = isa<DeclRefExpr>(written.IgnoreParenImpCasts());
  context.report(written.getBeginLoc(), refusing(context, isWhole ? "constant-assigned" : "constant-part-assigned"),
                 fmt("device code writes to the `__constant__` variable `{0}`", variable->getName()), place.function);
}

void check(AstContext& context) {
  context.nodes.forEach<BinaryOperator>([&](const BinaryOperator& operation, const Place& place) {
    if (operation.isAssignmentOp()) checkWrite(context, *operation.getLHS(), place);
  });
  context.nodes.forEach<UnaryOperator>([&](const UnaryOperator& operation, const Place& place) {
    if (operation.isIncrementDecrementOp()) checkWrite(context, *operation.getSubExpr(), place);
  });
}

const AstRule kRule("write-to-constant", check);

}  // namespace
}  // namespace cuvet
