#include "rules/constructs.h"

#include "facts/constructs.h"

namespace cuvet {

using namespace clang;

PassSet refusing(const SourceContext& context, StringRef construct) {
  return context.passes.where(
      [&](const Pass& pass) { return pass.device && cudaCompilerRefuses(*pass.target, construct); });
}

bool isJudged(const Decl& decl) {
  if (decl.isTemplated()) return false;
  const auto* function = dyn_cast<FunctionDecl>(&decl);
  return function == nullptr || !function->isTemplateInstantiation() || function->isUsed();
}

const FunctionDecl* functionHolding(const Decl& decl) {
  return dyn_cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod());
}

const VarDecl* variableHolding(const Expr& expression) {
  const Expr* bare = expression.IgnoreParenImpCasts();
  if (const auto* name = dyn_cast<DeclRefExpr>(bare)) {
    const auto* variable = dyn_cast<VarDecl>(name->getDecl());
    return variable != nullptr && !variable->getType()->isReferenceType() ? variable : nullptr;
  }
  if (const auto* element = dyn_cast<ArraySubscriptExpr>(bare)) {
    const Expr* array = element->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() ? variableHolding(*array) : nullptr;
  }
  const auto* member = dyn_cast<MemberExpr>(bare);
  if (member == nullptr || member->isArrow() || !isa<FieldDecl>(member->getMemberDecl()) ||
      member->getMemberDecl()->getType()->isReferenceType())
    return nullptr;
  return variableHolding(*member->getBase());
}

}  // namespace cuvet
