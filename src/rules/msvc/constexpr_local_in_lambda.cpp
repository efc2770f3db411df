#include <clang/AST/ASTLambda.h>

#include "frontend/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  // The newer lambda processor, which C++20 and /permissive- turn on, has no such fault.
  if (context.passes.msvc.empty() || context.command.standard >= 20 || context.command.hasHostFlag("Zc:lambda") ||
      context.command.hasHostFlag("permissive-"))
    return;
  llvm::DenseSet<SourceLocation> seen;
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    const auto* local = dyn_cast<VarDecl>(name.getDecl());
    if (local == nullptr || !local->isConstexpr() || !local->hasLocalStorage() || !place.unevaluated ||
        place.function == nullptr || !isLambdaCallOperator(place.function) ||
        local->getParentFunctionOrMethod() == place.function || spacesOf(*place.function).device) {
      return;
    }
    if (!seen.insert(local->getLocation()).second) return;
    Finding& finding = context.report(
        name.getLocation(), context.passes.msvc - context.passes.device,
        fmt("MSVC may capture `{0}`, after which it is not a constant in this lambda", local->getName()));
    finding.severity = Severity::Warning;
    const auto* owner = dyn_cast_or_null<FunctionDecl>(local->getParentFunctionOrMethod());
    if (owner != nullptr && (!owner->isConstexpr() || isLambdaCallOperator(owner)))
      finding.fix = insertBefore(context, local->getBeginLoc(), "static ",
                                 isLambdaCallOperator(owner) ? "" : "a constant has one value in every call");
  });
}

const AstRule kRule("constexpr-local-in-lambda", check);

}  // namespace
}  // namespace cuvet
