#pragma once

#include "rules/editor.h"

namespace cuvet {

/// If the use only reads a member's value in host code, so that a call can take its place: the position in `tokens` at
/// which the object's expression starts.
std::optional<int> startOfPlainRead(const AstContext& context, const Availability& use, const Editor& tokens);

/// Whether the project stores into this member anywhere in the parse, or may do so through a pointer or reference.
bool isStoredTo(const AstContext& context, StringRef member);

}  // namespace cuvet
