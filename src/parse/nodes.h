#pragma once

#include <vector>

#include <clang/AST/DeclCXX.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/TypeLoc.h>

#include "parse/parsed_unit.h"

namespace cuvet {

/// Where a statement or expression stands.
struct Place {
  /// Null outside functions. In a template this is the pattern or one of its instantiations.
  const clang::FunctionDecl* function = nullptr;
  const clang::Stmt* parent = nullptr;
  /// In an arm of an `if` that a compiler may fold away, so that no code is generated for it.
  bool foldable = false;
  /// In an operand of sizeof or decltype, or in a constant expression: it is never run.
  bool unevaluated = false;
  /// In an operand of which only the type matters.
  bool typeOnly = false;

  bool isInPattern() const { return function != nullptr && function->isDependentContext(); }
};

/// The project's part of a syntax tree, with its template instantiations, gathered in one traversal for all rules.
class Nodes {
 public:
  explicit Nodes(const ParsedUnit& unit);

  /// Calls `visit(const T&, const Place&)` for each statement or expression of type T.
  template <class T, class Visit>
  void forEach(Visit visit) const {
    for (const auto& bucket : statements_) {
      if (bucket.empty() || !llvm::isa<T>(bucket.front().first)) continue;
      for (const auto& [statement, place] : bucket) visit(*llvm::cast<T>(statement), place);
    }
  }

  template <class T, class Visit>
  void forEachDecl(Visit visit) const {
    for (const clang::Decl* decl : declarations_) {
      if (const auto* typed = llvm::dyn_cast<T>(decl)) visit(*typed);
    }
  }

  /// Each written type name with the declaration that it names.
  std::vector<std::pair<SourceLocation, const clang::NamedDecl*>> typeNames;
  std::vector<const clang::TemplateSpecializationType*> templateTypes;

 private:
  friend class NodeCollector;
  std::vector<std::vector<std::pair<const clang::Stmt*, Place>>> statements_;
  std::vector<const clang::Decl*> declarations_;
};

/// The functions of the project for which device code is generated: kernels and all that they may call.
llvm::DenseSet<const clang::FunctionDecl*> emittedOnDevice(const Nodes& nodes, bool relocatable);

}  // namespace cuvet
