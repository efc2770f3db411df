#pragma once

#include <memory>
#include <optional>
#include <string>

#include "parse/environment.h"

namespace clang {
class CompilerInstance;
class Decl;
class DiagnosticConsumer;
}  // namespace clang

namespace cuvet {

// cuvet does not parse in Clang's own CUDA mode, whose wrapper headers replace the toolkit's and whose overloading on
// execution space rejects code that nvcc accepts. It reads the toolkit as nvcc's host pass does, or as one of its
// device passes. `__host__`, `__device__` and the memory spaces become annotations and every function may call every
// other, so that one syntax tree serves all compilers, and the rules apply each compiler's own restrictions to it.
//
// Code that is written in HIP is another matter. Its compiler is Clang, so it is read in Clang's own HIP mode.

struct Dialect {
  /// Whether to read the file as nvcc would, or as a host compiler alone would.
  bool cuda = true;
  Version release;
  /// 0 is C.
  int standard = 17;
  /// Searched in this order, before the standard library.
  Strings libraryFolders;
  Strings toolkitFolders;
  /// More arguments for Clang's driver.
  Strings arguments;
  /// In place of those that Clang's driver would find, if there are any.
  Strings systemFolders;
  /// Folders of the machine's that hold a toolkit among other things. Only the other things are seen.
  Strings foreignToolkitFolders;
  /// The CUDA release from which cuBLAS and the other libraries come.
  Version libraryRelease;
  StandardLibrary standardLibrary;
  /// The architecture whose device pass the libraries see. Without one they see the host pass.
  std::optional<Arch> arch;
  /// Whether the bodies of the libraries' templates are parsed, and so instantiated.
  bool readsLibraryBodies = false;
  /// The release, if the file is read with ROCm's headers and none of CUDA's.
  std::optional<Version> rocm;
  /// With `rocm`: the GPU for which it is read as HIP, and on which side. Without a GPU it is read as a host compiler
  /// would.
  std::string gfx;
  bool isDeviceSide = false;

  bool isWindows() const { return standardLibrary.isWindows; }
};

/// A package carries Clang's builtin headers beside the binary; a build folder uses those it was built with.
const std::string& resourceFolder();

Dialect dialectFor(const CompileCommand& command, const HeaderSearch& search, const Environment& environment);
/// Gives `dialect` the headers of this environment.
void moveToEnvironment(Dialect& dialect, const Environment& environment);

/// Whether a parse in this dialect leaves out the body of a library's function. Only a template's can depend on the
/// project.
bool skipsLibraryBody(const Dialect& dialect, const clang::Decl& function);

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
