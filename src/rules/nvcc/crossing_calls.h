#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// A call that is compiled for a side on which its callee does not run.
struct CrossingCall {
  const clang::FunctionDecl* caller = nullptr;
  const clang::FunctionDecl* callee = nullptr;
  SourceLocation location;
};

struct CrossingCalls {
  std::vector<CrossingCall> fromDevice;
  std::vector<CrossingCall> fromHost;
};

CrossingCalls findCrossingCalls(const AstContext& context);

}  // namespace cuvet
