#pragma once

#include <optional>
#include <string>

#include "support/text.h"

namespace cuvet {

/// What to write in place of a name or header that a release removed, changed or deprecated.
struct Replacement {
  /// A sentence for the user.
  std::string advice;
  /// What can stand where the name stood. May be empty.
  std::string spelling;
  /// The header that `spelling` needs.
  std::string header;
  /// How the fix is made, where putting `spelling` for the name is not it.
  std::string method;
  /// What the method needs: code to add to the file, or the positions of the template arguments to keep.
  std::string helper;
  /// Why the program means the same after the fix. Empty if it may not.
  std::string safeBecause;
  /// The releases in which `spelling` does not mean what the name does, in the form of `Family::parse`.
  std::string differsIn;
};

/// From knowledge/replacements.toml.
std::optional<Replacement> replacementFor(StringRef name);

}  // namespace cuvet
