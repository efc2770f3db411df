#include "frontend/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

/// Whether the constructor is known to do something. The libraries' differ between releases, and count as empty.
bool doesWork(const ParsedUnit& unit, const CXXConstructorDecl& declared) {
  const auto* constructor = cast_or_null<CXXConstructorDecl>(declared.getDefinition());
  if (declared.isTrivial() || constructor == nullptr || !unit.isInProject(constructor->getLocation())) return false;
  const auto* body = dyn_cast_or_null<CompoundStmt>(constructor->getBody());
  if (constructor->getNumParams() != 0 || constructor->getParent()->isDynamicClass() ||
      (body != nullptr && !body->body_empty()))
    return true;
  return !constructor->getParent()->isUnion() &&
         llvm::any_of(constructor->inits(), [&](const CXXCtorInitializer* part) {
           const auto* construction = dyn_cast<CXXConstructExpr>(part->getInit());
           return construction == nullptr || doesWork(unit, *construction->getConstructor());
         });
}

void check(AstContext& context) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) { return target.isClangGpu(); });
  if (affected.empty()) return;
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
    if (construction == nullptr || !variable.isLocalVarDecl() || variable.isTemplated() ||
        !hasSpace(variable, "shared") || !doesWork(context.unit, *construction->getConstructor()))
      return;
    context.report("shared-with-constructor", variable.getLocation(), affected,
                   fmt("the `__shared__` variable `{0}` has a constructor that does work", variable.getName()),
                   dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod()));
  });
}

const AstRule kRule(check);

}  // namespace
}  // namespace cuvet
