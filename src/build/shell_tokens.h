#pragma once

#include <cstdint>

#include "support/text.h"

namespace cuvet {

struct ShellToken {
  enum class Kind : uint8_t { Word, Separator, Open, Close, Redirection };
  /// A stretch of a word. Text has lost its quotes and escapes; an expansion is as it was written.
  struct Part {
    std::string text;
    bool isExpansion = false;
    bool isQuoted = false;
  };

  Kind kind = Kind::Word;
  std::vector<Part> parts;

  /// The word with nothing expanded.
  std::string text() const;
};

/// Whether the line was written for cmd.exe, in which a backslash separates folders.
bool isWindowsLine(StringRef line);

/// The tokens of a script for a POSIX shell, or of a line for cmd.exe. Logs hold prose too, so nothing is an error.
std::vector<ShellToken> shellTokens(StringRef script);

}  // namespace cuvet
