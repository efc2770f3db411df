#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// A call of one of the project's functions.
struct ProjectCall {
  const clang::CallExpr* call = nullptr;
  Place place;
  /// Whether this file surely lacks the callee's definition.
  bool isDefinedElsewhere = false;
};

/// The launches, and the calls of what is defined elsewhere, in a file whose device code is not linked with any other.
std::vector<ProjectCall> callsThatNeedLinking(const AstContext& context);

}  // namespace cuvet
