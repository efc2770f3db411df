#pragma once

#include "parse/cascades.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// Accounts for the errors at names that the facts know and that the headers which were read lack.
class OtherRelease {
 public:
  OtherRelease(const AstContext& context, const Statements& statements);

  const std::vector<Gap>& gaps() const { return gaps_; }
  /// The passes for which the error is accounted for: either their release has the name, or a rule reports that it
  /// lacks it.
  PassSet passesFor(const ClangDiagnostic& error) const;

 private:
  const Statements& statements_;
  std::vector<Gap> gaps_;
  /// By each token of a qualified name.
  llvm::DenseMap<size_t, PassSet> names_;
};

}  // namespace cuvet
