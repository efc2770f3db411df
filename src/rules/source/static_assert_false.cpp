#include "facts/constructs.h"
#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

/// Whether it has the same value for every target, being made of literals alone.
bool isLiteral(const Stmt* part) {
  if (isa<CXXBoolLiteralExpr, StringLiteral>(part)) return true;
  if (isa<IntegerLiteral>(part)) return part->getBeginLoc().isFileID();
  return isa<UnaryOperator, BinaryOperator, ParenExpr, ImplicitCastExpr, ConstantExpr>(part) &&
         llvm::all_of(part->children(), isLiteral);
}

void check(AstContext& context) {
  context.nodes.forEachDecl<StaticAssertDecl>([&](const StaticAssertDecl& assertion) {
    const Expr* condition = assertion.getAssertExpr();
    bool holds = true;
    if (!assertion.isTemplated() || !isLiteral(condition) ||
        !condition->EvaluateAsBooleanCondition(holds, context.unit.context()) || holds)
      return;
    const bool isCuda = context.command.language == Language::Cuda;
    const FunctionDecl* function = functionHolding(assertion);
    const bool reachesHostCompiler = function == nullptr || spacesOf(*function).host;
    // MSVC, and nvcc on its behalf, may read a template only when it is instantiated.
    const PassSet where = context.passes.where([&](const Pass& pass) {
      if (pass.target->windows) return false;
      return (isCuda && cudaCompilerRefuses(*pass.target, "static-assert-false")) ||
             (reachesHostCompiler && !pass.device && hostCompilerRefuses(*pass.target, "static-assert-false"));
    });
    context.report(assertion.getLocation(), where, "this assertion fails even if its template is never instantiated");
  });
}

const AstRule kRule("static-assert-false", check);

}  // namespace
}  // namespace cuvet
