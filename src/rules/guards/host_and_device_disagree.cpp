#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

/// The targets' passes that read `inner`, where the same target has a pass that reads `outer` but not `inner`.
PassSet oneSided(const AstContext& context, SourceLocation inner, const PassSet& outer) {
  const Passes& passes = context.passes;
  const PassSet live = context.unit.liveAt(inner);
  const PassSet skipping = outer - live;
  return (live & passes.device & passes.wholeTargets(skipping - passes.device)) |
         ((live - passes.wholeTargets(live & passes.device)) & passes.wholeTargets(skipping & passes.device));
}

void check(AstContext& context) {
  llvm::DenseSet<const RecordDecl*> crossing;
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& kernel) {
    if (!kernel.hasAttr<CUDAGlobalAttr>()) return;
    for (const ParmVarDecl* parameter : kernel.parameters()) {
      crossing.insert(parameter->getType()->getPointeeOrArrayElementType()->getAsRecordDecl());
      const auto* alias = parameter->getType()->getPointeeOrArrayElementType()->getAs<TypedefType>();
      const SourceLocation source = alias != nullptr && context.unit.isInProject(alias->getDecl()->getLocation())
                                        ? alias->getDecl()->getLocation()
                                        : parameter->getLocation();
      const PassSet differing = oneSided(context, source, context.unit.liveAt(kernel.getLocation()));
      context
          .report(parameter->getLocation(), differing,
                  fmt("a parameter of the kernel `{0}` depends on `__CUDA_ARCH__`", kernel.getNameAsString()))
          .severity = Severity::Warning;
    }
  });
  context.nodes.forEachDecl<FieldDecl>([&](const FieldDecl& field) {
    if (!crossing.contains(field.getParent())) return;
    context
        .report(
            field.getLocation(),
            oneSided(context, field.getLocation(), context.unit.liveAt(field.getParent()->getLocation())),
            fmt("`{0}` is passed to a kernel, and its members depend on `__CUDA_ARCH__`", field.getParent()->getName()))
        .severity = Severity::Warning;
  });
}

const AstRule kRule("host-and-device-disagree", check);

}  // namespace
}  // namespace cuvet
