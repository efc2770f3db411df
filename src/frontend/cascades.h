#pragma once

#include <vector>

#include "frontend/availability.h"

namespace cuvet {

/// The errors of a parse that remain once those are set aside that come of reading the code with this machine's
/// headers rather than the target's, or that a rule has `claimed`, and all that follow from them.
std::vector<const ClangDiagnostic*> unexplainedErrors(const ParsedUnit& unit, const Nodes& nodes,
                                                      ArrayRef<Availability> uses, ArrayRef<SourceLocation> claimed);

/// Whether a declaration of the toolkit's does not take what the project gives it.
bool isRefusedByToolkit(const ParsedUnit& unit, const ClangDiagnostic& error);

/// Whether it stands in a function template that is never instantiated, of which nvcc checks far less than Clang.
bool isInUnusedTemplate(const ParsedUnit& unit, const Nodes& nodes, const ClangDiagnostic& error);

/// The place in the project's code from which a diagnostic arose, if any.
SourceLocation projectLocation(const ParsedUnit& unit, const ClangDiagnostic& diagnostic);

}  // namespace cuvet
