#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

constexpr int64_t kLimit = 64 << 10;

void check(AstContext& context) {
  // The limit is then the device link's to find.
  if (context.command.hasRelocatableDeviceCode()) return;
  llvm::SetVector<const VarDecl*> used;
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    const auto* variable = dyn_cast<VarDecl>(name.getDecl());
    if (variable == nullptr || !hasSpace(*variable, "constant") || !context.isEmittedOnDevice(place)) return;
    // A compiler may fold the reads of a const table away.
    const VarDecl* definition = variable->getDefinition();
    if (definition != nullptr && !definition->isInvalidDecl() && !definition->getType()->isIncompleteType() &&
        !definition->getType().isConstant(context.unit.context()))
      used.insert(definition);
  });
  int64_t total = 0;
  for (const VarDecl* variable : used)
    total += context.unit.context().getTypeSizeInChars(variable->getType()).getQuantity();
  if (total <= kLimit) return;
  context.report(used.back()->getLocation(), refusing(context, "constants-over-64k"),
                 fmt("the file has {0} bytes of `__constant__` data, and the limit is {1}", total, kLimit));
}

const AstRule kRule("constant-memory-limit", check);

}  // namespace
}  // namespace cuvet
