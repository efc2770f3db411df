#pragma once

#include "rules/editor.h"

namespace cuvet {

/// Puts the `case` whose value the editor is at under `#if condition`: with its statements if nothing else can reach
/// them, and otherwise the label alone. False if it is not at such a label.
bool guardCase(Editor& editor, StringRef condition);

}  // namespace cuvet
