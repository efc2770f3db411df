#pragma once

#include "engine/open_error.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// Whether the error, or one of its notes, lies in the project's code.
bool concernsProject(const ParsedUnit& unit, const ClangDiagnostic& error);

OpenError::Party partyTo(const ParsedUnit& unit, const ClangDiagnostic& error);

/// The finding to report if the judge takes this error for real. `followsAnother` says that an earlier error of the
/// parse may have caused it.
std::optional<Finding> findingFor(const AstContext& context, const ClangDiagnostic& error, bool followsAnother);

/// Whether every compiler refuses such code. Names with two underscores may be a compiler's own.
bool isPlainMistake(const ClangDiagnostic& error);
/// The error as a finding of `rule`. In a template that nothing instantiates it is a warning.
Finding describeAs(StringRef rule, const AstContext& context, const ClangDiagnostic& error, SourceLocation place);

/// The error's message, after its place if that lies in a library's header.
std::string describeError(const ParsedUnit& unit, const ClangDiagnostic& error);

}  // namespace cuvet
