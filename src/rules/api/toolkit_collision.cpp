#include <clang/Basic/DiagnosticSema.h>

#include "facts/limits.h"
#include "parse/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

bool isAmbiguity(const ClangDiagnostic& error) {
  return llvm::is_contained<unsigned>({diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_oper_binary,
                                       diag::err_ovl_ambiguous_oper_unary, diag::err_ambiguous_reference},
                                      error.id);
}

/// The errors whose notes point at the declaration: ambiguous uses of it, and clashes with it inside the toolkit.
std::vector<SourceLocation> errorsCausedBy(const AstContext& context, const NamedDecl& decl) {
  std::vector<SourceLocation> locations;
  for (const Decl* redeclaration : decl.redecls()) {
    for (const ClangDiagnostic* error : context.diagnosticsPointingAt(redeclaration->getLocation())) {
      const bool involvesToolkit =
          llvm::any_of(error->related, [&](SourceLocation other) { return context.unit.isInToolkit(other); });
      if (context.unit.isInToolkit(error->location) || (isAmbiguity(*error) && involvesToolkit))
        locations.push_back(error->location);
    }
  }
  return locations;
}

bool isCalled(const AstContext& context, const FunctionDecl& function) {
  // An ambiguous call refers to neither candidate.
  return function.isReferenced() || !errorsCausedBy(context, function).empty();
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

/// The facts tell what nvcc reads. The same headers show less to a host compiler, which only a parse can tell.
bool isHiddenFromHostCompiler(const AstContext& context, const NamedDecl& ours, const Declaration& theirs) {
  const bool isInParsedRelease = theirs.releases.intersects(cudaFacts().exactly(context.unit.dialect.release));
  if (context.command.language == Language::Cuda || !isInParsedRelease) return false;
  const auto isToolkits = [&](const Decl* decl) { return context.unit.isInToolkit(decl->getLocation()); };
  const auto namesakes = ours.getDeclContext()->getRedeclContext()->lookup(ours.getDeclName());
  return errorsCausedBy(context, ours).empty() &&
         llvm::none_of(namesakes, [&](const NamedDecl* other) { return llvm::any_of(other->redecls(), isToolkits); });
}

void report(AstContext& context, SourceLocation location, const PassSet& where, StringRef name) {
  Finding& finding = context.report(location, where, fmt("`{0}` is also defined by the CUDA toolkit", name));
  // The entry's own help is about these two.
  if (name != "atomicAdd" && !name.starts_with("operator"))
    finding.help = "rename your definition, or guard it so that it is compiled only where the toolkit has none";
}

void check(AstContext& context) {
  // A target without CUDA never reads the toolkit's declaration.
  const PassSet judged =
      context.passes.withExactFacts | context.passes.whereTarget([](const Target& target) { return !target.cuda; });
  // Clang drops a type or enumerator that it finds redefined, so those are known only by the error.
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind != ClangDiagnostic::Kind::Redefinition || context.usage.declared.contains(error.name) ||
        !cudaFacts().declares(error.name))
      continue;
    if (llvm::none_of(error.related, [&](SourceLocation other) { return context.unit.isInToolkit(other); })) continue;
    context.claim(error.location, judged);
    report(context, error.location,
           context.trace.visibility.passesThatSee(cudaFacts(), error.name) & context.passes.withExactFacts, error.name);
  }
  for (const auto& [name, decls] : context.usage.declared) {
    for (const NamedDecl* decl : decls) {
      if (decl->isInAnonymousNamespace() || decl->isTemplated()) continue;
      PassSet failing;
      ReleaseSet releases;
      for (const Declaration& theirs : cudaFacts().declarations(name)) {
        if (!collides(context, *decl, theirs) || isHiddenFromHostCompiler(context, *decl, theirs)) continue;
        failing |= context.trace.visibility.passesThatSee(cudaFacts(), theirs) & context.passes.withExactFacts;
        releases |= theirs.releases;
      }
      if (releases.empty()) continue;
      context.claim(decl->getLocation(), judged);
      for (const SourceLocation error : errorsCausedBy(context, *decl)) context.claim(error, judged);
      report(context, decl->getLocation(), failing - context.passes.lackingBuiltin(name), name);
    }
  }
}

const AstRule kRule("toolkit-collision", check);

}  // namespace
}  // namespace cuvet
