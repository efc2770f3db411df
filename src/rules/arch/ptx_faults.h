#pragma once

#include "facts/ptx.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// Inline PTX that some passes refuse.
struct PtxFault {
  SourceLocation location;
  const clang::FunctionDecl* function = nullptr;
  const PtxFeature* feature = nullptr;
  PassSet releaseTooOld;
  PassSet wrongArch;
};

/// Each pass is charged with the first feature of a statement that it lacks.
std::vector<PtxFault> findPtxFaults(const AstContext& context);

}  // namespace cuvet
