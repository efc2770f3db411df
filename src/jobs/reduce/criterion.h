#pragma once

#include <set>

#include <llvm/Support/JSON.h>

#include "support/text.h"

namespace cuvet {

/// What every smaller file must still do.
struct Criterion {
  /// The name of the file in the commands.
  std::string file;
  Strings failing;
  /// The first error that `failing` prints.
  std::string message;
  /// Must succeed, unless it is empty.
  Strings passing;
  /// Where the smallest text that holds is kept.
  std::string best;

  /// Compiles in a temporary folder, and says what the text does wrong. Empty if it holds.
  Expected<std::string> objectionTo(StringRef text) const;
  Expected<bool> holdsFor(StringRef text) const;
  /// The lines of `text` that the error names, with those of its instantiations.
  Expected<std::set<unsigned>> linesAtFault(StringRef text) const;
};

llvm::json::Value toJSON(const Criterion& criterion);

/// The test that C-Vise runs on the file in the working folder, by the criterion that is saved at `path`.
Expected<bool> tryCandidate(const std::string& path);

}  // namespace cuvet
