#pragma once

#include <optional>
#include <vector>

#include <clang/Basic/SourceLocation.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>

#include "frontend/dialect.h"
#include "guards/trace.h"

namespace clang {
class ASTContext;
class CXXRecordDecl;
class Decl;
class MacroInfo;
class Sema;
class SourceManager;
}  // namespace clang

namespace cuvet {

using clang::SourceLocation;

struct ClangDiagnostic {
  enum class Kind : uint8_t { Undeclared, NoMember, NoMatch, Redefinition, Other };

  unsigned id = 0;
  Kind kind = Kind::Other;
  /// False for the warnings that rules asked to see.
  bool isError = true;
  SourceLocation location;
  std::string message;
  /// Where the templates that it arose in were instantiated, innermost first.
  std::vector<SourceLocation> instantiations;
  /// Where its other notes point, as at the candidates of a call.
  std::vector<SourceLocation> related;
  /// The name that it is about, and the class in which that was sought.
  StringRef name;
  const clang::CXXRecordDecl* owner = nullptr;
};

struct MacroUse {
  StringRef name;
  SourceLocation location;
  const clang::MacroInfo* definition = nullptr;
};

/// One parse of a source file, following one pass through the project's guards.
class ParsedUnit {
 public:
  ParsedUnit(const Trace& trace, size_t pass, const Dialect& dialect) : trace(trace), pass(pass), dialect(dialect) {}

  const Trace& trace;
  size_t pass;
  const Dialect& dialect;
  clang::Sema* sema = nullptr;
  /// The major version of the libstdc++ that was read.
  int libstdcxx = 0;
  bool usedPreamble = false;
  std::vector<ClangDiagnostic> diagnostics;
  /// What the parser was given while it was in the project's files, after macro expansion.
  std::vector<clang::Token> tokens;
  /// Expansions in the project's code, outside conditions.
  std::vector<MacroUse> macroUses;
  /// Headers that Clang looked for in vain.
  Strings missingHeaders;

  clang::ASTContext& context() const;
  const clang::SourceManager& sources() const;

  /// The project file that holds this location, which must be one in a file.
  const FileTrace* projectFileAt(SourceLocation location) const;
  /// Whether it is in the project's files once macros are expanded.
  bool isInProject(SourceLocation location) const;
  /// Whether the project, not a library's macro, wrote the token.
  bool isSpeltInProject(SourceLocation location) const;
  bool isInToolkit(SourceLocation location) const;

  /// Where a compiler would point: at a macro's argument, or else at its use.
  Location locate(SourceLocation location) const;
  /// The passes that read the token and every macro definition that it came through.
  PassSet liveAt(SourceLocation location) const;
  /// Whether it depends on an arm that asks about the target.
  bool isTargeted(SourceLocation location) const;
  /// Where the #include stands in this parse. Invalid if this parse did not enter its file.
  SourceLocation locationOf(const Inclusion& inclusion) const;

 private:
  void forEachOrigin(SourceLocation location, llvm::function_ref<void(const FileTrace&, unsigned offset)> visit) const;
  mutable llvm::DenseMap<clang::FileID, const FileTrace*> projectFiles_;
  mutable llvm::DenseMap<clang::FileID, bool> toolkitFiles_;
};

struct ParseRequest {
  size_t pass = 0;
  /// A precompiled header, or empty.
  std::string preamble;
  /// nvcc's host pass instantiates no kernel's body, and in code of many templates they are most of a parse.
  bool instantiatesKernels = true;
};

/// Parses the traced file, and calls `inspect` while the syntax tree exists.
Error parseUnit(const Trace& trace, const Dialect& dialect, const ParseRequest& request,
                llvm::function_ref<void(const ParsedUnit&)> inspect);

}  // namespace cuvet
