#pragma once

#include <deque>
#include <vector>

#include "parse/nodes.h"
#include "parse/signature.h"

namespace cuvet {

struct Call {
  Arguments arguments;
  /// A CallExpr, or what Clang kept of a call that it rejected.
  const clang::Expr* expression = nullptr;
  Place place;
};

/// A place where the project names something of which the facts speak. The environment's headers need not have it.
struct NameUse {
  const Family* family = nullptr;
  /// What it may mean, fully qualified: one name, or more through using-directives.
  std::vector<StringRef> names;
  SourceLocation location;
  /// Where its qualifier begins.
  SourceLocation start;
  bool foundLocally = false;
  /// One for each distinct list of argument types, if it is called.
  std::vector<Call> calls;
  /// For a member, the access, unless Clang rejected it.
  const clang::MemberExpr* access = nullptr;

  StringRef name() const { return names.front(); }
  std::vector<Declaration> declarations() const;
};

/// The toolkit's and the standard library's names in the project's code.
///
/// Names are read from tokens rather than from the syntax tree, because the tree lacks exactly the ones that matter
/// most: those that the environment's toolkit does not have. The tree only says which tokens are someone else's.
class Usage {
 public:
  Usage(const ParsedUnit& unit, const Nodes& nodes);

  std::deque<NameUse> uses;
  /// The project's declarations at namespace scope, by qualified name.
  llvm::StringMap<std::vector<const clang::NamedDecl*>> declared;
  /// The name of everything that the project declares, in any scope.
  llvm::DenseSet<StringRef> declaredIdentifiers;
};

/// As the facts spell it: without inline namespaces or template arguments. Empty for what is local or unnamed.
std::string factName(const clang::NamedDecl& decl);

}  // namespace cuvet
