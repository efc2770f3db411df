#pragma once

#include <memory>
#include <optional>
#include <string>

#include "guards/header_search.h"
#include "model/version.h"
#include "toolchains/toolchain.h"

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
}  // namespace clang

namespace cuvet {

// cuvet does not parse in Clang's own CUDA mode, whose wrapper headers replace the toolkit's and whose overloading on
// execution space rejects code that nvcc accepts. It reads the toolkit as nvcc's host pass does. `__host__`,
// `__device__` and the memory spaces become annotations and every function may call every other, so that one syntax
// tree serves all compilers and both sides, and the rules apply each compiler's own restrictions to it.

struct Dialect {
  /// Whether to read the file as nvcc would, or as a host compiler alone would.
  bool cuda = true;
  Version release;
  /// 0 is C.
  int standard = 17;
  /// Searched before the standard library.
  Strings toolkitFolders;
  /// More arguments for Clang's driver.
  Strings arguments;
};

/// A package carries Clang's builtin headers beside the binary; a build folder uses those it was built with.
const std::string& resourceFolder();

Dialect dialectFor(const CompileCommand& command, const HeaderSearch& search, const Toolchain& toolkit);

/// The name under which the prelude is included. No such file exists.
constexpr const char* kPreludePath = "/cuvet-prelude.h";

/// What nvcc puts before the first line of a source file.
std::string preludeFor(const Dialect& dialect);

/// A compiler that is ready to run an action on `path`, and that never stops at an error.
Expected<std::unique_ptr<clang::CompilerInstance>> makeCompiler(const Dialect& dialect, const std::string& path,
                                                                clang::DiagnosticConsumer& diagnostics);

/// Makes the compiler read `text` in place of the file `path`, which need not exist.
void substituteFile(clang::CompilerInstance& compiler, StringRef path, StringRef text);

/// Where this machine keeps the standard library and system headers.
Expected<Strings> systemIncludeFolders();

}  // namespace cuvet
