#pragma once

#include "rules/editor.h"

namespace cuvet {

/// Takes thrust::unary_function or binary_function, at which the editor is, out of a list of bases. False if anything
/// may count on that base.
bool dropFunctorBase(const AstContext& context, const Availability& use, Editor& editor);

}  // namespace cuvet
