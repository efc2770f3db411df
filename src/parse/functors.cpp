#include "parse/functors.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>

#include "parse/usage.h"

namespace cuvet {

using namespace clang;

std::vector<CXXMethodDecl*> operatorsGivenTo(const FunctionDecl& algorithm) {
  const ASTContext& context = algorithm.getASTContext();
  const auto isLibrarys = [&](const Decl& decl) {
    return context.getSourceManager().isInSystemHeader(decl.getLocation());
  };
  std::vector<CXXMethodDecl*> operators;
  if (algorithm.getPrimaryTemplate() == nullptr || isa<CXXConstructorDecl>(algorithm) || !isLibrarys(algorithm))
    return operators;
  // Algorithms take a functor by value. What only stores or forwards one takes a reference.
  for (const ParmVarDecl* parameter : algorithm.parameters()) {
    const CXXRecordDecl* functor = parameter->getType()->getAsCXXRecordDecl();
    if (functor == nullptr || !functor->hasDefinition() || functor->isLambda() || isLibrarys(*functor)) continue;
    const auto found = functor->getDefinition()->lookup(context.DeclarationNames.getCXXOperatorName(OO_Call));
    auto* call = found.isSingleResult() ? dyn_cast<CXXMethodDecl>(found.front()) : nullptr;
    if (call != nullptr && startsWithAny(factName(algorithm), {"thrust::", "cub::"})) operators.push_back(call);
  }
  return operators;
}

}  // namespace cuvet
