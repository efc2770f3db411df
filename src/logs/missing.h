#pragma once

#include <optional>

#include "facts/components.h"

namespace cuvet {

/// What a message says is not there, whichever tool wrote it.
struct Missing {
  Component::Part part;
  /// A library's has no `lib` and no extension, and a symbol's is demangled.
  std::string name;
  /// As the log has it.
  std::string spelled;
  /// Whether the loader missed it, and not the build.
  bool atLoad = false;
  /// The first number in a library's file name; 0 if there is none.
  int soname = 0;
};

/// `text` has every kind of quotation mark made `"`.
std::optional<Missing> missingIn(const std::string& text);

}  // namespace cuvet
