#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// For an error that nothing explains: the finding that it would be, if a declaration of the toolkit's does not take
/// what the project gives it. It becomes one only where another toolkit accepts the code.
std::optional<Finding> refusalByToolkit(const AstContext& context, const ClangDiagnostic& error);

}  // namespace cuvet
