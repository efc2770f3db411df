#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    if (isa<ParmVarDecl>(variable) || !variable.getType()->isVariableArrayType()) return;
    const Expr* size = context.unit.context().getAsVariableArrayType(variable.getType())->getSizeExpr();
    if (size == nullptr || size->containsErrors()) return;
    context.report("variable-length-array", variable.getLocation(), context.passes.msvc,
                   fmt("`{0}` has a size that is known only at run time, which MSVC refuses", variable.getName()));
  });
}

const AstRule kRule("variable-length-array", check);

}  // namespace
}  // namespace cuvet
