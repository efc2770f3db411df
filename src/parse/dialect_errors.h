#pragma once

#include "model/explainer.h"
#include "parse/parsed_unit.h"

namespace cuvet {

/// Accounts for an error that comes only of the way in which cuvet has Clang read CUDA, whatever the target.
std::optional<Explainer> explainByDialect(const ClangDiagnostic& error, const clang::SourceManager& sources);

/// Whether it lies in the body of a library's function, and no line of the project led there.
bool arisesInLibraryBodyAlone(const ClangDiagnostic& error, const clang::SourceManager& sources);

}  // namespace cuvet
