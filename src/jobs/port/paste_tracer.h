#pragma once

#include "jobs/port/sources.h"

namespace cuvet {

/// A token as it is written.
struct WrittenPiece {
  /// Null for one from the flags.
  const PortFile* file = nullptr;
  const Token* token = nullptr;
};

/// A token that a macro gives, with the pieces from which it was pasted.
struct TracedToken {
  std::string text;
  llvm::SmallVector<WrittenPiece, 1> pieces;
};

struct PasteTrace {
  std::vector<TracedToken> tokens;
  /// Whether the macros went further, or had more definitions, than are followed.
  bool isCutShort = false;
};

/// What the use of a macro in `written` gives, once for each definition that its macros may have in `file`.
/// Unlike `expand`, it remembers where each part of a pasted token was written.
PasteTrace tracePastes(ArrayRef<Token> written, const PortFile& file, const PortSources& sources);

}  // namespace cuvet
