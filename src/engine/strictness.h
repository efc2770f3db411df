#pragma once

#include "engine/explainers.h"

namespace cuvet {

/// Whether this warning of Clang's, in the project's code, is of a kind that some compiler refuses.
bool mayBeError(const ParsedUnit& unit, const ClangDiagnostic& warning);
/// The passes whose compiler builds the code that draws the warning.
std::vector<Explanation> passesThatTolerate(const AstContext& context, const ClangDiagnostic& warning);

}  // namespace cuvet
