#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// The device passes whose compiler was seen to refuse this construct of tools/facts/construct-probes.txt.
PassSet refusing(const SourceContext& context, StringRef construct);

/// Whether compilers judge the declaration as it stands: it is no template, nor an instance that nothing uses.
bool isJudged(const clang::Decl& decl);

/// The function whose body holds the declaration, or null.
const clang::FunctionDecl* functionHolding(const clang::Decl& decl);

/// The variable that the expression names, or of which it names a member or an element.
const clang::VarDecl* variableHolding(const clang::Expr& expression);

}  // namespace cuvet
