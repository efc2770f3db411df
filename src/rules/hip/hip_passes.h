#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// The passes of HIP from release `first` on.
inline PassSet onHip(const SourceContext& context, Version first = {}) {
  return context.passes.whereTarget(
      [&](const Target& target) { return target.compiler == Compiler::Hip && target.version >= first; });
}

/// Whether it calls a function by which the lanes of a warp exchange values.
inline bool isWarpCall(const Availability& use) {
  return use.call != nullptr && startsWithAny(use.use->name(), {"__shfl", "__ballot", "__any", "__all", "__match"});
}

inline bool isMaskedWarpCall(const Availability& use) { return isWarpCall(use) && use.use->name().ends_with("_sync"); }

/// The passes of a HIP that has the warp functions that take a mask.
inline PassSet withMaskedWarpCalls(const SourceContext& context) {
  constexpr StringRef kOptIn = "HIP_ENABLE_WARP_SYNC_BUILTINS";
  const bool optsIn = context.command.definesMacro(kOptIn) || context.projectMentions({kOptIn});
  return onHip(context, optsIn ? Version{6, 2} : Version{7, 0});
}

}  // namespace cuvet
