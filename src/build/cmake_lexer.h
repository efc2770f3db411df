#pragma once

#include <vector>

#include "support/text.h"

namespace cuvet {

struct CmakeArgument {
  /// Without its quotes or brackets, and with escapes resolved. Variables stay as written.
  std::string value;
  unsigned offset = 0;
  unsigned length = 0;
};

struct CmakeCommand {
  /// In lower case.
  std::string name;
  /// A nested parenthesis is an argument too.
  std::vector<CmakeArgument> arguments;
  /// Whether it stands in an `if`, a loop, a function or a macro.
  bool isInBlock = false;
  /// Where its name begins, and where its closing parenthesis ends.
  unsigned offset = 0;
  unsigned end = 0;

  /// The arguments from `first` on as one list, with each split at its semicolons.
  Strings items(size_t first) const;
};

/// The commands of a script, by the grammar of cmake-language(7). Nothing is evaluated.
Expected<std::vector<CmakeCommand>> lexCmake(StringRef text);

}  // namespace cuvet
