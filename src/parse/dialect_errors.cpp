#include "parse/dialect_errors.h"

#include <clang/Basic/AllDiagnostics.h>
#include <clang/Basic/SourceManager.h>

#include "parse/diagnostics.h"

namespace cuvet {
namespace {

namespace diag = clang::diag;

bool isSpeltInLibrary(SourceLocation location, const clang::SourceManager& sources) {
  const SourceLocation spelling = sources.getSpellingLoc(location);
  return location.isInvalid() || sources.isInSystemHeader(spelling) || sources.getFilename(spelling) == kPreludePath ||
         sources.isWrittenInScratchSpace(spelling) || sources.isWrittenInBuiltinFile(spelling);
}

bool isAboutSpaces(const ClangDiagnostic& error, const clang::SourceManager& sources) {
  // Only what Clang declares itself, and kernels, have a side of their own.
  if (error.id == diag::err_ref_bad_target || error.id == diag::err_cuda_ovl_target) return true;
  const auto isFromPrelude = [&](SourceLocation location) {
    return location.isValid() && sources.getFilename(sources.getSpellingLoc(location)) == kPreludePath;
  };
  return error.id == diag::err_attributes_are_not_compatible &&
         (isFromPrelude(error.location) || llvm::any_of(error.related, isFromPrelude));
}

}  // namespace

bool arisesInLibraryBodyAlone(const ClangDiagnostic& error, const clang::SourceManager& sources) {
  const auto isLibrarys = [&](SourceLocation location) {
    return isSpeltInLibrary(location, sources) && isSpeltInLibrary(sources.getExpansionLoc(location), sources);
  };
  return error.isInBody && error.id != diag::err_pp_hash_error && isLibrarys(error.location) &&
         llvm::all_of(error.related, isLibrarys) && llvm::all_of(error.instantiations, isLibrarys);
}

std::optional<Explainer> explainByDialect(const ClangDiagnostic& error, const clang::SourceManager& sources) {
  if (isAboutSpaces(error, sources)) return Explainer::ExecutionSpaces;
  const auto isLibrarys = [&](SourceLocation location) { return isSpeltInLibrary(location, sources); };
  const StringRef file = sources.getFilename(sources.getExpansionLoc(error.location));
  if (file.starts_with(resourceFolder()) && error.id != diag::err_pp_hash_error && isLibrarys(error.location) &&
      llvm::all_of(error.related, isLibrarys) && llvm::all_of(error.instantiations, isLibrarys))
    return Explainer::CompilerHeader;
  return std::nullopt;
}

}  // namespace cuvet
