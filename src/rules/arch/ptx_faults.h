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

/// The device passes whose ptxas refuses it.
PassSet passesLacking(const AstContext& context, const PtxFeature& feature);

/// Where the architecture is guessed, it is an error only for the releases that have none with the feature.
std::vector<Finding*> reportLackingArch(AstContext& context, const PtxFault& fault, const std::string& message);

/// Each pass is charged with the first feature of a statement that it lacks.
std::vector<PtxFault> findPtxFaults(const AstContext& context);

}  // namespace cuvet
