#include "facts/limits.h"
#include "frontend/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

bool isCalled(const AstContext& context, const FunctionDecl& function) {
  if (function.isReferenced()) return true;
  // An ambiguous call refers to neither candidate.
  return llvm::any_of(context.unit.diagnostics, [&](const ClangDiagnostic& error) {
    const StringRef name =
        function.isOverloadedOperator() ? getOperatorSpelling(function.getOverloadedOperator()) : function.getName();
    return StringRef(error.message).contains("ambiguous") && StringRef(error.message).contains(fmt("'{0}'", name));
  });
}

bool collides(const AstContext& context, const NamedDecl& ours, const Declaration& theirs) {
  if (theirs.kind == "macro" || theirs.kind == "namespace") return false;
  if (const auto* function = dyn_cast<FunctionDecl>(&ours)) {
    if (!theirs.isFunction()) return false;
    const Likeness likeness = compareParameters(*context.unit.sema, theirs.detail, *function);
    if (likeness == Likeness::ButForReferences) return isCalled(context, *function);
    return likeness == Likeness::Same &&
           ((theirs.defined && function->doesThisDeclarationHaveABody()) || function->getStorageClass() == SC_Static);
  }
  if (theirs.isFunction()) return isa<EnumConstantDecl, TypedefNameDecl>(ours);
  if (const auto* tag = dyn_cast<TagDecl>(&ours))
    return tag->isThisDeclarationADefinition() && theirs.kind == "type" && (theirs.closed || isa<EnumDecl>(tag));
  if (const auto* variable = dyn_cast<VarDecl>(&ours))
    return theirs.kind == "enumerator" || (theirs.kind == "variable" && variable->hasInit());
  return isa<EnumConstantDecl>(ours);
}

void check(AstContext& context) {
  // Clang drops a type or enumerator that it finds redefined, so those are known only by the error.
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind != ClangDiagnostic::Kind::Redefinition || context.usage.declared.contains(error.name) ||
        !cudaFacts().declares(error.name))
      continue;
    context.claimed.push_back(error.location);
    context.report("toolkit-collision", error.location,
                   context.trace.visibility.seeing(cudaFacts(), error.name) & context.passes.withExactFacts,
                   fmt("`{0}` is also defined by the CUDA toolkit", error.name));
  }
  for (const auto& [name, decls] : context.usage.declared) {
    for (const NamedDecl* decl : decls) {
      if (decl->isInAnonymousNamespace() || decl->isTemplated()) continue;
      PassSet failing;
      ReleaseSet releases;
      for (const Declaration& theirs : cudaFacts().declarations(name)) {
        if (!collides(context, *decl, theirs)) continue;
        failing |= context.trace.visibility.seeing(cudaFacts(), theirs) & context.passes.withExactFacts;
        releases |= theirs.releases;
      }
      if (releases.empty()) continue;
      context.claimed.push_back(decl->getLocation());
      for (const ClangDiagnostic& error : context.unit.diagnostics) {
        if (isa<FunctionDecl>(decl) && StringRef(error.message).contains("ambiguous"))
          context.claimed.push_back(error.location);
      }
      context.report("toolkit-collision", decl->getLocation(), failing - context.passes.lackingBuiltin(name),
                     fmt("`{0}` is also defined by the CUDA toolkit", name));
    }
  }
}

const AstRule kRule(check);

}  // namespace
}  // namespace cuvet
