#pragma once

#include <set>

#include "support/text.h"

namespace cuvet {

// C-Vise takes a compile for every few lines that it removes, which is too slow for a source with all its headers.
// These guess from the tokens alone what the error does not need. A real compile decides on each guess.

/// Bytes of a text.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

/// The declarations, members and statements that nothing on the `pinned` lines names, directly or through others.
/// No name shows the use of a class's operators and constructors, so they stay unless it `isBold`.
std::vector<Span> unreferencedSpans(const std::string& text, const std::set<unsigned>& pinned, bool isBold = false);
std::vector<Span> commentSpans(const std::string& text);
std::vector<Span> includeSpans(const std::string& text);

/// Lines that are left blank go too. The spans do not overlap.
std::string without(StringRef text, std::vector<Span> spans);

/// In LLVM's style, or as it is if that would change a token.
std::string laidOut(const std::string& text);

}  // namespace cuvet
