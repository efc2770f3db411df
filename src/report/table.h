#pragma once

#include <vector>

#include <llvm/Support/raw_ostream.h>

#include "support/text.h"

namespace cuvet {

enum class Style : uint8_t { Bold, Dim, Red, Yellow, Green, Blue };

/// `text` in colour if standard output is a terminal and NO_COLOR is not set, or if FORCE_COLOR is.
std::string styled(StringRef text, Style style);

/// The columns that a terminal gives the text, which may be styled.
size_t displayWidth(std::string cell);

/// Aligned columns under a bold first row. Cells may be styled.
void writeTable(llvm::raw_ostream& out, const std::vector<Strings>& rows, unsigned indent = 0);

/// `text` on one line, with nothing in it that Markdown or HTML would read as markup.
std::string markdownText(StringRef text);
void writeMarkdownTable(llvm::raw_ostream& out, const std::vector<Strings>& rows);

}  // namespace cuvet
