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

bool isBuildFile(StringRef path) {
  const std::string name = llvm::sys::path::filename(path).lower();
  if (name.ends_with('~') || isOneOf(llvm::sys::path::extension(name), {".bak", ".bkp", ".old", ".orig"})) return false;
  return isOneOf(name, {"cmakelists.txt", "setup.py", "pyproject.toml", "meson.build", "cmakepresets.json"}) ||
         name.starts_with("makefile") ||
         isOneOf(llvm::sys::path::extension(name), {".cmake", ".mk", ".bzl", ".props", ".vcxproj"});
}

bool isHeaderFile(StringRef path) {
  return isOneOf(llvm::sys::path::extension(path).lower(),
                 {".cuh", ".h", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".ipp", ".tpp", ".tcc"});
}

}  // namespace cuvet
