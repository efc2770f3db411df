#include "parse/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

constexpr int64_t kLimit = 48 << 10;

void check(AstContext& context) {
  // An array takes no room if all its uses are folded away.
  llvm::DenseSet<const Decl*> used;
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    if (!place.foldable && !place.unevaluated) used.insert(name.getDecl());
  });
  std::map<const FunctionDecl*, std::pair<int64_t, const VarDecl*>> totals;
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    const auto* kernel = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
    const QualType type = variable.getType();
    if (kernel == nullptr || !kernel->hasAttr<CUDAGlobalAttr>() || kernel->isDependentContext() ||
        !hasSpace(variable, "shared") || !used.contains(&variable) || variable.isInvalidDecl() ||
        !type->isConstantArrayType() || !type->getBaseElementTypeUnsafe()->isArithmeticType()) {
      return;
    }
    totals[kernel] = {totals[kernel].first + context.unit.context().getTypeSizeInChars(type).getQuantity(), &variable};
  });
  // Code for one specific architecture, such as sm_90a, may have more.
  const PassSet limited = context.passes.where([](const Pass& pass) {
    return pass.arch && pass.arch->suffix != 'a' && pass.target->compiler != Compiler::Dpcpp;
  });
  for (const auto& [kernel, total] : totals) {
    if (total.first <= kLimit) continue;
    context.report(total.second->getLocation(), limited,
                   fmt("`{0}` has {1} bytes of static shared memory, and the limit is {2}", kernel->getNameAsString(),
                       total.first, kLimit),
                   kernel);
  }
}

const AstRule kRule("static-shared-memory-limit", check);

}  // namespace
}  // namespace cuvet
