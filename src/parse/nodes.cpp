#include "parse/nodes.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

#include "parse/functors.h"
#include "parse/spaces.h"

namespace cuvet {

using namespace clang;
using llvm::SaveAndRestore;

class NodeCollector : public ConstDynamicRecursiveASTVisitor {
 public:
  NodeCollector(const ParsedUnit& unit, Nodes& nodes) : unit_(unit), nodes_(nodes) {
    ShouldVisitTemplateInstantiations = true;
    // traverseLambda does. Twice would double the work with each level of nesting.
    ShouldVisitLambdaBody = false;
    foldsOnArch_ =
        llvm::any_of(unit.macroUses, [](const MacroUse& use) { return use.name.starts_with("__CUDA_ARCH"); });
  }

  bool TraverseDecl(const Decl* decl) override {
    if (decl == nullptr ||
        (decl->getLexicalDeclContext()->getRedeclContext()->isFileContext() && !unit_.isInProject(decl->getLocation())))
      return true;
    nodes_.declarations_.push_back(decl);
    Place inner = place_;
    if (const auto* function = dyn_cast<FunctionDecl>(decl)) inner = {function};
    const auto* variable = dyn_cast<VarDecl>(decl);
    inner.unevaluated |=
        isa<StaticAssertDecl, EnumConstantDecl>(decl) || (variable != nullptr && variable->isConstexpr());
    const SaveAndRestore scope(place_, inner);
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(decl);
  }

  bool TraverseStmt(const Stmt* statement) override {
    if (statement == nullptr) return true;
    Place here = place_;
    if (const auto* branch = dyn_cast_or_null<IfStmt>(place_.parent)) here.foldable |= mayFoldAway(*branch, statement);
    const size_t kind = statement->getStmtClass();
    if (kind >= nodes_.statements_.size()) nodes_.statements_.resize(kind + 1);
    nodes_.statements_[kind].emplace_back(statement, here);
    here.parent = statement;
    here.typeOnly |= isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, RequiresExpr>(statement);
    here.unevaluated |= isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, ConstantExpr, RequiresExpr>(statement);
    const SaveAndRestore scope(place_, here);
    if (const auto* lambda = dyn_cast<LambdaExpr>(statement)) return traverseLambda(*lambda);
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(statement);
  }

  /// The base class queues children and visits them later, outside their parent's scope. This visits them at once.
  bool dataTraverseStmtPre(const Stmt* statement) override {
    return statement == place_.parent || (TraverseStmt(statement), false);
  }

  bool TraverseTypeLoc(TypeLoc type, bool withQualifier) override {
    const SaveAndRestore scope(place_.unevaluated, true);
    if (type.isNull()) return true;
    const SaveAndRestore operand(place_.typeOnly, place_.typeOnly || type.getAs<DecltypeTypeLoc>());
    if (const auto alias = type.getAs<TypedefTypeLoc>())
      nodes_.typeNames.emplace_back(alias.getNameLoc(), alias.getDecl());
    if (const auto alias = type.getAs<UsingTypeLoc>())
      nodes_.typeNames.emplace_back(alias.getNameLoc(), alias.getDecl());
    if (const auto tag = type.getAs<TagTypeLoc>()) nodes_.typeNames.emplace_back(tag.getNameLoc(), tag.getDecl());
    if (const auto pattern = type.getAs<TemplateSpecializationTypeLoc>()) {
      nodes_.templateTypes.push_back(pattern.getTypePtr());
      if (const TemplateDecl* decl = pattern.getTypePtr()->getTemplateName().getAsTemplateDecl())
        nodes_.typeNames.emplace_back(pattern.getTemplateNameLoc(), decl);
    }
    return ConstDynamicRecursiveASTVisitor::TraverseTypeLoc(type, withQualifier);
  }

  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc& argument) override {
    const SaveAndRestore scope(place_.unevaluated, true);
    return ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(argument);
  }

 private:
  bool traverseLambda(const LambdaExpr& lambda) {
    for (const auto [capture, initializer] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
      if (lambda.isInitCapture(&capture)) {
        TraverseDecl(capture.getCapturedVar());
      } else if (capture.isExplicit()) {
        TraverseStmt(initializer);
      }
    }
    // The call operator holds the body and, for a generic lambda, the instantiations.
    const FunctionTemplateDecl* generic = lambda.getDependentCallOperator();
    const SaveAndRestore implicit(place_, Place{place_.function});
    TraverseDecl(lambda.getCallOperator());
    if (lambda.getCallOperator()->hasBody()) traverseBody(*lambda.getCallOperator());
    if (generic == nullptr) return true;
    for (const FunctionDecl* instance : llvm::to_vector(generic->specializations())) {
      if (instance->hasBody()) traverseBody(*instance);
    }
    return true;
  }

  void traverseBody(const FunctionDecl& function) {
    const SaveAndRestore scope(place_, Place{&function});
    TraverseStmt(function.getBody());
  }

  bool mayFoldAway(const IfStmt& branch, const Stmt* arm) const {
    bool value = false;
    const Expr* condition = branch.getCond();
    if ((arm != branch.getThen() && arm != branch.getElse()) || condition == nullptr || condition->isValueDependent() ||
        !condition->EvaluateAsBooleanCondition(value, unit_.context())) {
      return false;
    }
    return foldsOnArch_ || value != (arm == branch.getThen());
  }

  const ParsedUnit& unit_;
  Nodes& nodes_;
  Place place_;
  /// Whether the code uses the architecture's number as a constant. A constant condition may then have another value on
  /// the other architectures that share this parse.
  bool foldsOnArch_ = false;
};

Nodes::Nodes(const ParsedUnit& unit) {
  NodeCollector collector(unit, *this);
  for (const Decl* decl : unit.context().getTranslationUnitDecl()->noload_decls()) {
    if (!decl->isFromASTFile()) collector.TraverseDecl(decl);
  }
}

llvm::DenseSet<const FunctionDecl*> emittedOnDevice(const Nodes& nodes, bool relocatable) {
  llvm::DenseMap<const FunctionDecl*, std::vector<const FunctionDecl*>> callees;
  const auto addEdge = [&](const Place& place, const ValueDecl* named) {
    const auto* callee = dyn_cast<FunctionDecl>(named);
    if (callee != nullptr && place.function != nullptr && !place.foldable && !place.unevaluated) {
      callees[place.function->getCanonicalDecl()].push_back(callee->getCanonicalDecl());
    }
  };
  nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) { addEdge(place, name.getDecl()); });
  nodes.forEach<MemberExpr>(
      [&](const MemberExpr& member, const Place& place) { addEdge(place, member.getMemberDecl()); });
  nodes.forEach<CXXConstructExpr>(
      [&](const CXXConstructExpr& made, const Place& place) { addEdge(place, made.getConstructor()); });

  std::vector<const FunctionDecl*> pending;
  nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) {
    if (function.isDependentContext() || !function.doesThisDeclarationHaveABody()) return;
    const Spaces spaces = spacesOf(function);
    const bool isExported =
        relocatable && function.isExternallyVisible() && !function.isInlined() && !function.isTemplateInstantiation();
    // A `__device__` lambda in host code is there to be handed to a kernel, which may be a library's.
    const bool isHandedOver = isLambdaCallOperator(&function) && spaces.annotated && !spaces.host;
    if (spaces.kernel || (spaces.device && (isExported || isHandedOver)))
      pending.push_back(function.getCanonicalDecl());
  });
  nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    if (call.getDirectCallee() == nullptr || place.function == nullptr || place.isInPattern() || place.unevaluated ||
        place.foldable)
      return;
    for (const CXXMethodDecl* given : operatorsGivenTo(*call.getDirectCallee())) {
      if (!spacesOf(*given).host && spacesOf(*place.function).host) pending.push_back(given->getCanonicalDecl());
    }
  });
  llvm::DenseSet<const FunctionDecl*> emitted;
  while (!pending.empty()) {
    const FunctionDecl* function = pending.back();
    pending.pop_back();
    if (emitted.insert(function).second) llvm::append_range(pending, callees.lookup(function));
  }
  return emitted;
}

}  // namespace cuvet
