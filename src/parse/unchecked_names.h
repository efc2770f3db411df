#pragma once

#include "parse/cascades.h"
#include "parse/usage.h"

namespace cuvet {

/// After an error Clang skips tokens, and says nothing of what is done with an invalid declaration. That is harmless
/// only while the error itself counts. Where it is explained away, this gives an error for each name in the project's
/// code that nothing declares: not the project, not a library, and not the facts.
std::vector<ClangDiagnostic> findUndeclaredNames(const ParsedUnit& unit, const Nodes& nodes, const Usage& usage,
                                                 const Statements& statements, const Cascades& cascades);

}  // namespace cuvet
