#include "parse/spaces.h"
#include "rules/constructs.h"
#include "rules/empty_constructors.h"

namespace cuvet {
namespace {

using namespace clang;

/// nvcc folds more than C++ calls constant, so this looks for what surely has to run.
bool mustRun(const ParsedUnit& unit, const Stmt* part) {
  if (part == nullptr || isa<UnaryExprOrTypeTraitExpr, LambdaExpr, AbstractConditionalOperator>(part)) return false;
  if (const auto* call = dyn_cast<CallExpr>(part)) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (callee != nullptr && !callee->isConstexpr() && unit.isInProject(callee->getLocation())) return true;
  }
  if (const auto* construction = dyn_cast<CXXConstructExpr>(part)) {
    const CXXConstructorDecl& constructor = *construction->getConstructor();
    if (!constructor.isConstexpr() && doesWork(unit, constructor)) return true;
  }
  if (const auto* read = dyn_cast<ImplicitCastExpr>(part);
      read != nullptr && read->getCastKind() == CK_LValueToRValue) {
    const VarDecl* variable = variableHolding(*read->getSubExpr());
    if (variable != nullptr && !variable->getType().isConstant(unit.context())) return true;
  }
  return llvm::any_of(part->children(), [&](const Stmt* child) { return mustRun(unit, child); });
}

/// The construct that the variable's initialiser is, or nothing if every compiler takes it.
StringRef constructOf(const ParsedUnit& unit, const VarDecl& variable) {
  const Expr* initializer = variable.getInit();
  if (hasSpace(variable, "shared"))
    return initializer->getType()->getBaseElementTypeUnsafe()->isRecordType() ? "" : "shared-initializer";
  const FunctionDecl* function = functionHolding(variable);
  const bool isStaticOnDevice = variable.isStaticLocal() && function != nullptr && !spacesOf(*function).host;
  const bool isGlobalOnDevice =
      variable.isFileVarDecl() &&
      (hasSpace(variable, "device") || hasSpace(variable, "constant") || hasSpace(variable, "managed"));
  if ((!isStaticOnDevice && !isGlobalOnDevice) || variable.hasConstantInitialization() || !mustRun(unit, initializer))
    return "";
  return isGlobalOnDevice ? "dynamic-initializer" : "dynamic-static-initializer";
}

void check(AstContext& context) {
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    if (!variable.hasInit() || isa<ParmVarDecl>(variable) || !isJudged(variable) ||
        variable.getInit()->containsErrors())
      return;
    const StringRef construct = constructOf(context.unit, variable);
    if (construct.empty()) return;
    const std::string message = hasSpace(variable, "shared")
                                    ? fmt("the `__shared__` variable `{0}` has an initialiser", variable.getName())
                                    : fmt("`{0}` lives on the GPU, and its initialiser has to run", variable.getName());
    context.report(variable.getLocation(), refusing(context, construct), message, functionHolding(variable));
  });
}

const AstRule kRule("device-variable-needs-constructor", check);

}  // namespace
}  // namespace cuvet
