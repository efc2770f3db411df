#pragma once

#include "parse/nodes.h"
#include "parse/statements.h"

namespace cuvet {

/// A token at which the parse is known to go wrong, for a reason that is accounted for.
struct Gap {
  SourceLocation location;
  /// Whether the parser cannot tell how to read on without it, as with a type, a template or a macro.
  bool derails = false;
  /// For a class of the toolkit, its name in the facts.
  StringRef type;
};

/// Tells the errors that only follow from a gap or from another error. A declaration that fails leaves its name
/// undeclared or unusable, and a parser that has lost its way makes syntax errors up to the end of the statement.
/// Any other error beside a gap is an error in its own right.
class Cascades {
 public:
  Cascades(const ParsedUnit& unit, const Nodes& nodes, const Statements& statements, ArrayRef<Gap> gaps);

  bool follows(const ClangDiagnostic& error) const;
  /// Whether the parser may have skipped this token.
  bool isDerailedAt(size_t token) const;
  /// Whether this token names something whose declaration the parser could not read.
  bool namesLost(size_t token) const { return lostAt(token) != nullptr; }

 private:
  struct Lost {
    size_t begin = 0;
    size_t end = 0;
    bool isType = false;
  };

  const clang::Token& at(size_t token) const;
  const Lost* lostAt(size_t token) const;
  void derail(size_t token);
  size_t pastAngles(size_t token) const;
  size_t pastType(size_t token) const;
  void loseDeclarators(size_t token);
  void lose(size_t token, bool isType);
  bool usesInvalid(size_t token) const;
  bool isBroken(size_t token) const;
  bool underlinesBroken(clang::SourceRange range) const;

  const ParsedUnit& unit_;
  const Statements& statements_;
  llvm::DenseSet<size_t> gaps_;
  std::set<StringRef> missingTypes_;
  /// By the first token of a statement, the first at which the parser lost its way in it.
  llvm::DenseMap<size_t, size_t> derailed_;
  /// The scopes of each name, in the order in which they open.
  llvm::DenseMap<StringRef, std::vector<Lost>> lost_;
  /// The names of the declarations that Clang kept and marked as invalid, and the tokens that declare them.
  llvm::DenseSet<StringRef> invalid_;
  llvm::DenseSet<size_t> invalidDeclarators_;
};

}  // namespace cuvet
