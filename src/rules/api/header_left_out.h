#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// nvcc includes some C headers unasked. Clang has their functions for the device alone, so host code must ask.
void checkHeadersLeftOutByClang(AstContext& context);

}  // namespace cuvet
