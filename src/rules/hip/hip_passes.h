#pragma once

#include "facts/hip.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// The passes of HIP from release `first` on.
inline PassSet onHip(const SourceContext& context, Version first = {}) {
  return context.passes.whereTarget(
      [&](const Target& target) { return target.compiler == Compiler::Hip && target.version >= first; });
}

inline bool isWarpCall(const Availability& use) { return use.call != nullptr && isWarpExchange(use.use->name()); }

inline bool isMaskedWarpCall(const Availability& use) { return use.call != nullptr && takesLaneMask(use.use->name()); }

/// The passes of a HIP that has the warp functions that take a mask.
inline PassSet withMaskedWarpCalls(const SourceContext& context) {
  // With ROCm's headers the trace knows whether this source has defined it.
  const bool optsIn = context.command.isNative()
                          ? MacroTable::View(context.trace.macros, 0, context.passes.all()).isBound(kLaneMaskOptIn)
                          : context.command.definesMacro(kLaneMaskOptIn) || context.projectMentions({kLaneMaskOptIn});
  return onHip(context) &
         context.passes.whereTarget([&](const Target& target) { return hipHasLaneMasks(target.version, optsIn); });
}

}  // namespace cuvet
