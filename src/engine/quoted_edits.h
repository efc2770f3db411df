#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// Makes each fix unsafe that edits a token which a macro pastes or turns into a string.
void demoteEditsOfQuotedTokens(AstContext& context);

}  // namespace cuvet
