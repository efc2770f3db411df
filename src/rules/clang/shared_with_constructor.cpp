#include "parse/spaces.h"
#include "parse/usage.h"
#include "rules/empty_constructors.h"

namespace cuvet {
namespace {

using namespace clang;

/// Of the libraries' destructors only that of libcu++'s barrier counts, which does work in every release.
bool destructorDoesWork(const ParsedUnit& unit, const CXXRecordDecl* record) {
  if (record == nullptr || !record->hasDefinition() || record->hasTrivialDestructor()) return false;
  if (const CXXDestructorDecl* destructor = record->getDestructor();
      destructor != nullptr && destructor->isUserProvided()) {
    if (unit.isInProject(destructor->getLocation()) && hasStatements(*destructor)) return true;
    if (factName(*record) == "cuda::barrier") return true;
  }
  const auto partDoesWork = [&](QualType type) {
    return destructorDoesWork(unit, type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl());
  };
  return !record->isUnion() &&
         (llvm::any_of(record->bases(), [&](const CXXBaseSpecifier& base) { return partDoesWork(base.getType()); }) ||
          llvm::any_of(record->fields(), [&](const FieldDecl* field) { return partDoesWork(field->getType()); }));
}

void check(AstContext& context) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) { return target.isClangGpu(); });
  if (affected.empty()) return;
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    const auto* construction = dyn_cast_or_null<CXXConstructExpr>(variable.getInit());
    if (construction == nullptr || !variable.isLocalVarDecl() || variable.isTemplated() ||
        !hasSpace(variable, "shared"))
      return;
    const bool constructs = doesWork(context.unit, *construction->getConstructor());
    // Clang does not look at the destructor of an array's elements.
    if (!constructs && !destructorDoesWork(context.unit, variable.getType()->getAsCXXRecordDecl())) return;
    context.report(variable.getLocation(), affected,
                   fmt("the `__shared__` variable `{0}` has a {1} that does work", variable.getName(),
                       constructs ? "constructor" : "destructor"),
                   dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod()));
  });
}

const AstRule kRule("shared-with-constructor", check);

}  // namespace
}  // namespace cuvet
