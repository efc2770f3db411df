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

/// The launches, and the calls of what is defined elsewhere.
std::vector<ProjectCall> callsOfOtherFiles(const AstContext& context);

/// Those, if the flags show that the file's device code is not linked with any other.
ArrayRef<ProjectCall> callsThatNeedLinking(const AstContext& context);

/// Whether device code is generated that calls a device function directly.
bool callsDeviceFunction(const AstContext& context, const ProjectCall& call);

}  // namespace cuvet
