#include "rules/empty_constructors.h"

namespace cuvet {

using namespace clang;

bool hasStatements(const FunctionDecl& function) {
  const auto* body = dyn_cast_or_null<CompoundStmt>(function.getBody());
  return body != nullptr && !body->body_empty();
}

bool doesWork(const ParsedUnit& unit, const CXXConstructorDecl& declared) {
  const auto* constructor = cast_or_null<CXXConstructorDecl>(declared.getDefinition());
  if (declared.isTrivial() || constructor == nullptr || !unit.isInProject(constructor->getLocation())) return false;
  if (constructor->getNumParams() != 0 || constructor->getParent()->isDynamicClass() || hasStatements(*constructor))
    return true;
  return !constructor->getParent()->isUnion() &&
         llvm::any_of(constructor->inits(), [&](const CXXCtorInitializer* part) {
           const auto* construction = dyn_cast<CXXConstructExpr>(part->getInit());
           return construction == nullptr || doesWork(unit, *construction->getConstructor());
         });
}

}  // namespace cuvet
