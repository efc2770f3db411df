#pragma once

#include "model/explainer.h"
#include "rules/ast_rule.h"

namespace cuvet {

struct Explanation {
  Explainer explainer;
  PassSet passes;
};

/// One error of a parse, and what accounts for it. On every other pass that reads it, it is open.
struct AccountedError {
  ClangDiagnostic error;
  /// The nearest place in the project: its own, that of an instantiation, or that of an #include. May be invalid.
  SourceLocation place;
  std::vector<Explanation> explanations;
  /// The passes of all the explanations.
  PassSet explained;
};

/// An account of every error of the parse, in order. `reported` is what the rules that need no parse found.
std::vector<AccountedError> accountForErrors(const AstContext& context, const std::deque<ProposedFinding>& reported);

}  // namespace cuvet
