#include "rules/editor.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using namespace clang;

/// HIP traps unless the mask is that of the active lanes, so a constant will not do.
constexpr const char* kAllLanes = R"(#ifndef COMPAT_ALL_LANES
#ifdef __HIP_PLATFORM_AMD__
#define COMPAT_ALL_LANES ((unsigned long long)__ballot(1))
#else
#define COMPAT_ALL_LANES 0xffffffffu
#endif
#endif
)";

std::optional<Fix> widenFullMask(const AstContext& context, const Availability& use, const Expr& mask) {
  const auto value = mask.isValueDependent() ? std::nullopt : mask.getIntegerConstantExpr(context.unit.context());
  auto editor = Editor::at(context, use.use->location);
  if (!value || !value->isAllOnes() || !editor || !(*editor)[1].is("(") || !(*editor)[3].is(",")) return std::nullopt;
  return editor->replace(2, 2, "COMPAT_ALL_LANES").addHelper(kAllLanes).finish();
}

void check(AstContext& context) {
  if (onHip(context).empty()) return;
  for (const Availability& use : context.uses) {
    if (!isMaskedWarpCall(use) || use.call->arguments.empty() || (context.unit.dialect.rocm && !use.use->foundLocally))
      continue;
    const Expr* mask = use.call->arguments.front();
    if (mask->isTypeDependent() || !mask->getType()->isIntegerType() ||
        context.unit.context().getTypeSize(mask->getType()) >= 64)
      continue;
    const StringRef name = use.use->name();
    const PassSet having = name.starts_with("__reduce_") ? onHip(context, {7, 0}) : withMaskedWarpCalls(context);
    context.report(use, having, fmt("HIP's `{0}` needs a 64-bit lane mask", name)).fix =
        widenFullMask(context, use, *mask);
  }
}

const AstRule kRule("hip-lane-mask", check);

}  // namespace
}  // namespace cuvet
