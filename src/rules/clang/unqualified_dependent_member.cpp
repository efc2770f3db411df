#include <clang/Basic/DiagnosticSema.h>

#include "parse/spaces.h"
#include "rules/clang/strictness.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

bool baseDeclares(const CXXRecordDecl& record, DeclarationName name, int depth = 0) {
  return depth < 16 && record.hasDefinition() &&
         llvm::any_of(
             record.bases(),
             [&](const CXXBaseSpecifier& base) {
               const auto* type = base.getType()->getAs<TemplateSpecializationType>();
               const auto* pattern =
                   type != nullptr ? dyn_cast_or_null<ClassTemplateDecl>(type->getTemplateName().getAsTemplateDecl())
                                   : nullptr;
               const CXXRecordDecl* parent =
                   pattern != nullptr ? pattern->getTemplatedDecl() : base.getType()->getAsCXXRecordDecl();
               return parent != nullptr && (!parent->lookup(name).empty() || baseDeclares(*parent, name, depth + 1));
             });
}

/// Clang looks into a dependent base only for a call whose arguments are dependent too.
bool isInDependentBase(const AstContext& context, const ClangDiagnostic& error) {
  if (!context.usage.declaredIdentifiers.contains(error.name)) return false;
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(context.functionAround(error.location));
  const CXXRecordDecl* owner = method != nullptr ? method->getParent() : nullptr;
  if (owner != nullptr && owner->getTemplateInstantiationPattern() != nullptr)
    owner = owner->getTemplateInstantiationPattern();
  return owner != nullptr && owner->isDependentContext() &&
         baseDeclares(*owner, &context.unit.context().Idents.get(error.name));
}

void report(AstContext& context, const ClangDiagnostic& error) {
  const FunctionDecl* function = context.functionAround(error.location);
  // nvcc's front end accepts it, but GCC then compiles the host functions.
  const bool reachesGcc = function != nullptr && spacesOf(*function).host;
  const PassSet gcc = reachesGcc ? context.passes.nvcc - context.passes.windows - context.passes.device : PassSet();
  // Outside a function, what nvcc makes of it is not known.
  context.claim(error.location, function != nullptr ? context.passes.all() : onClang(context));
  Finding& finding =
      context.report(error.location, onClang(context) | gcc,
                     fmt("`{0}` is a member of a dependent base, and is used without `this->`", error.name));
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(function);
  if (method != nullptr && method->isInstance())
    finding.fix = insertBefore(context, error.location, "this->", "it names the member that nvcc finds");
}

void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic :
       context.projectDiagnostics({diag::err_undeclared_var_use, diag::err_found_in_dependent_base})) {
    if (diagnostic->id == diag::err_found_in_dependent_base || isInDependentBase(context, *diagnostic))
      report(context, *diagnostic);
  }
}

const AstRule kRule("unqualified-dependent-member", check);

}  // namespace
}  // namespace cuvet
