#include "source/language.h"

#include <llvm/Support/Path.h>

namespace cuvet {

std::optional<Language> languageOf(StringRef path) {
  const StringRef written = llvm::sys::path::extension(path);
  const std::string extension = written.lower();
  if (isOneOf(extension, {".cu", ".hip"})) return Language::Cuda;
  if (written == ".c") return Language::C;
  if (isOneOf(extension, {".cpp", ".cc", ".cxx", ".c++", ".c"})) return Language::Cxx;
  return std::nullopt;
}

bool isHeaderFile(StringRef path) {
  return isOneOf(llvm::sys::path::extension(path).lower(),
                 {".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp", ".tpp", ".tcc"});
}

}  // namespace cuvet
