#pragma once

#include "support/text.h"

namespace clang {
class Decl;
class FunctionDecl;
}  // namespace clang

namespace cuvet {

/// Where a function runs.
struct Spaces {
  bool host = false;
  bool device = false;
  bool kernel = false;
  /// False for a plain function, which is host by default.
  bool annotated = false;

  bool runsOnDevice() const { return device || kernel; }
  bool operator==(const Spaces&) const = default;
};

/// Whether the declaration has `__device__`, `__shared__` or the like, named without underscores.
bool hasSpace(const clang::Decl& decl, StringRef space, bool countInherited = true);

/// As nvcc sees it: the union over all declarations. A plain lambda takes the spaces of the function around it.
Spaces spacesOf(const clang::FunctionDecl& function);

/// What this one declaration says.
Spaces spacesWrittenOn(const clang::FunctionDecl& function);

/// The function in whose body a lambda's call operator was written, if it is one and there is one.
const clang::FunctionDecl* functionAroundLambda(const clang::FunctionDecl& function);

}  // namespace cuvet
