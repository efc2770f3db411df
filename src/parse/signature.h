#pragma once

#include <string>

#include "support/text.h"

namespace clang {
class Expr;
class FunctionDecl;
class Sema;
}  // namespace clang

namespace cuvet {

// A signature is the text by which the facts know an overload: "(const void *; size_t; cudaStream_t=)". Parameter
// types keep their typedef names, which outlast the tags behind them. `?` is a type that a template deduces, `name<>`
// any specialisation of a template, `=` marks a default argument and `...` takes any number.

std::string signatureOf(const clang::FunctionDecl& function);

/// A call's arguments as written.
using Arguments = std::vector<const clang::Expr*>;

/// False only if such a function certainly cannot be called so. Types are looked up in this parse.
bool mayAccept(clang::Sema& sema, StringRef signature, const Arguments& arguments);

enum class Likeness : uint8_t { Different, ButForReferences, Same };

/// How `function`'s parameters compare with the signature's.
Likeness compareParameters(clang::Sema& sema, StringRef signature, const clang::FunctionDecl& function);

}  // namespace cuvet
