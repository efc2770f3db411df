#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

bool hasStatements(const clang::FunctionDecl& function);

/// Whether the constructor is known to do something. The libraries' differ between releases, and count as empty.
bool doesWork(const ParsedUnit& unit, const clang::CXXConstructorDecl& declared);

}  // namespace cuvet
