#pragma once

#include "engine/open_error.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// Fills in what the judge needs of an error from a parse with the stand-ins for Microsoft's headers. `followsAnother`
/// says that an earlier error of the parse may have caused it.
void weighOnWindows(const AstContext& context, const ClangDiagnostic& error, bool followsAnother, OpenError& open);

/// Why a parse for Windows says nothing of the project: a dependency that was installed for Linux does not take it.
std::optional<std::string> brokenDependencyIn(const ParsedUnit& unit);

}  // namespace cuvet
