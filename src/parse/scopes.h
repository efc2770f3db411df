#pragma once

#include <llvm/Support/JSON.h>

#include "parse/dialect.h"

namespace cuvet {

/// The names that some headers declare, by the namespace or class that holds them.
struct Scopes {
  /// For each scope's full name, its members, each with the scope that it stands for or else "". Macros are global.
  std::map<std::string, std::map<std::string, std::string>> members;
  /// The scopes in which a name is sought next: base classes, inline namespaces and those of using-directives.
  std::map<std::string, Strings> parents;

  /// Whether lookup finds the qualified name.
  bool declare(StringRef name) const;
};

llvm::json::Value toJSON(const Scopes& scopes);
bool fromJSON(const llvm::json::Value& value, Scopes& scopes, llvm::json::Path path);

/// Parses those of the headers that exist.
Expected<Scopes> scopesOf(const Dialect& dialect, ArrayRef<std::string> headers);

}  // namespace cuvet
