#pragma once

#include <optional>
#include <vector>

#include <clang/Basic/SourceLocation.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>

#include "guards/trace.h"
#include "parse/dialect.h"

namespace clang {
class ASTContext;
class CXXRecordDecl;
class Decl;
class DeclContext;
class FunctionDecl;
class IdentifierInfo;
class MacroInfo;
class Sema;
class SourceManager;
}  // namespace clang

namespace cuvet {

using clang::SourceLocation;

struct BuiltPreamble;

struct ClangDiagnostic {
  enum class Kind : uint8_t { Undeclared, NoMember, NoMatch, Redefinition, Other };

  unsigned id = 0;
  Kind kind = Kind::Other;
  /// False for a warning, which some compilers may take for an error all the same.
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
  /// The namespace in which it was sought, if that was named.
  const clang::DeclContext* scope = nullptr;
  /// Whether it arose in the body of a function.
  bool isInBody = false;
  /// The code that it underlines.
  std::vector<clang::SourceRange> ranges;
};

struct MacroUse {
  StringRef name;
  SourceLocation location;
  const clang::MacroInfo* definition = nullptr;
};

/// One time that the preprocessor went through a file of the project.
struct Reading {
  const FileTrace* file = nullptr;
  /// The offsets of the arms that it did not take, in order.
  std::vector<std::pair<unsigned, unsigned>> skipped;
};

struct LibraryInclude {
  SourceLocation place;
  /// A real path.
  std::string path;
  bool isInBraces = false;
};

/// One parse of a source file, following one pass through the project's guards.
class ParsedUnit {
 public:
  ParsedUnit(const Trace& trace, size_t pass, const Dialect& dialect);

  const Trace& trace;
  size_t pass;
  const Dialect& dialect;
  clang::Sema* sema = nullptr;
  /// Null if none was used.
  const BuiltPreamble* preamble = nullptr;
  std::vector<ClangDiagnostic> diagnostics;
  /// What the parser was given while it was in the project's files, after macro expansion.
  std::vector<clang::Token> tokens;
  /// Expansions in the project's code, outside conditions.
  std::vector<MacroUse> macroUses;
  /// The tokens that those expansions pasted or turned into strings.
  std::vector<SourceLocation> quotedTokens;
  llvm::DenseMap<clang::FileID, Reading> readings;
  /// Headers that Clang looked for in vain, each with the place that asked.
  std::vector<std::pair<SourceLocation, std::string>> missingHeaders;
  /// The macros that the project and its flags define, other than those that libraries ask about.
  std::vector<std::pair<StringRef, SourceLocation>> ownMacros;
  /// The libraries' headers in whose own text such a macro was expanded.
  std::set<std::string> rewrittenHeaders;
  /// The instances of kernel templates that are used, the libraries' too.
  std::vector<const clang::FunctionDecl*> kernelInstances;
  /// Recorded only with a preamble.
  std::vector<LibraryInclude> libraryIncludes;
  /// The identifiers in the libraries' code, other than that in the preamble.
  llvm::DenseSet<const clang::IdentifierInfo*> libraryIdentifiers;

  clang::ASTContext& context() const;
  const clang::SourceManager& sources() const;

  /// The project file that holds this location, which must be one in a file.
  const FileTrace* projectFileAt(SourceLocation location) const;
  /// Whether it is in the project's files once macros are expanded.
  bool isInProject(SourceLocation location) const;
  /// Whether the project, not a library's macro, wrote the token.
  bool isSpeltInProject(SourceLocation location) const;
  bool isInToolkit(SourceLocation location) const;
  bool isToolkitHeader(StringRef path) const;

  /// Where a compiler would point: at a macro's argument, or else at its use.
  Location locate(SourceLocation location) const;
  /// The passes that read the token and every macro definition that it came through.
  PassSet liveAt(SourceLocation location) const;
  /// Whether it depends on an arm that asks about the target.
  bool isTargeted(SourceLocation location) const;
  /// Whether this is a parse for Windows, and the place is in an arm that no other system takes.
  bool isForWindowsAlone(SourceLocation location) const;
  /// Whether the target would read a library's header of this kind under the project's macro. A stand-in for what
  /// Windows lacks never meets the C library of Linux, nor the toolkit's code for GCC.
  bool mayMeet(StringRef macro, SourceLocation definition, bool isToolkits) const;
  /// Where the #include stands in this parse. Invalid if this parse did not enter its file.
  SourceLocation locationOf(const Inclusion& inclusion) const;

 private:
  void forEachOrigin(SourceLocation location, llvm::function_ref<void(const FileTrace&, unsigned offset)> visit) const;
  Strings realToolkitFolders_;
  mutable llvm::DenseMap<clang::FileID, const FileTrace*> projectFiles_;
  mutable llvm::DenseMap<clang::FileID, bool> toolkitFiles_;
};

struct ParseRequest {
  size_t pass = 0;
  const BuiltPreamble* preamble = nullptr;
  bool instantiatesKernels = true;
  /// The libraries' headers whose function bodies are parsed too.
  std::set<std::string> bodiesIn;
  /// Standard headers to include before the first line.
  Strings suppliedHeaders;
};

/// Parses the traced file, and calls `inspect` while the syntax tree exists.
Error parseUnit(const Trace& trace, const Dialect& dialect, const ParseRequest& request,
                llvm::function_ref<void(const ParsedUnit&)> inspect);

}  // namespace cuvet
