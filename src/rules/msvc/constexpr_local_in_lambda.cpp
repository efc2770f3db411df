#include <clang/AST/ASTLambda.h>

#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

std::optional<Fix> makeStatic(const AstContext& context, const VarDecl& local) {
  const auto* owner = dyn_cast_or_null<FunctionDecl>(local.getParentFunctionOrMethod());
  auto editor = Editor::at(context, local.getBeginLoc());
  if (!editor || owner == nullptr || (owner->isConstexpr() && !isLambdaCallOperator(owner)) || (*editor)[-1].is("("))
    return std::nullopt;
  // A macro that only spells the keyword or the type is used for other declarations too.
  if (!editor->macro().empty() && !isOneOf((*editor)[-1].text, {"{", "}", ";"})) return std::nullopt;
  // A lambda stops being constexpr, and a class may have mutable members.
  const bool isSafe = !isLambdaCallOperator(owner) && local.getType()->isScalarType();
  return editor->insertBefore(0, "static ").finish(isSafe ? "a constant has one value in every call" : "");
}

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
    finding.fix = makeStatic(context, *local);
  });
}

const AstRule kRule("constexpr-local-in-lambda", check);

}  // namespace
}  // namespace cuvet
