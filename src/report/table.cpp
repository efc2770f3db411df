#include "report/table.h"

#include <array>

#include <llvm/Support/Unicode.h>
#include <re2/re2.h>

#include "support/files.h"

namespace cuvet {

size_t displayWidth(std::string cell) {
  static const RE2 kEscape("\x1b\\[[0-9;]*m");
  RE2::GlobalReplace(&cell, kEscape, "");
  const int width = llvm::sys::unicode::columnWidthUTF8(cell);
  return width < 0 ? cell.size() : width;
}

std::string styled(StringRef text, Style style) {
  static const bool kEnabled =
      !environment("NO_COLOR") &&
      (environment("FORCE_COLOR") || (llvm::outs().is_displayed() && environment("TERM") != "dumb"));
  constexpr std::array kCodes = {"1", "2", "1;31", "1;33", "32", "1;34"};
  return kEnabled ? fmt("\x1b[{0}m{1}\x1b[0m", kCodes[static_cast<size_t>(style)], text) : text.str();
}

std::string markdownText(StringRef text) {
  static const RE2 kMarkup(R"([\\`*_\[\]|#!~$])");
  std::string plain = printable(text);
  RE2::GlobalReplace(&plain, kMarkup, R"(\\\0)");
  for (const auto& [character, entity] : {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}})
    RE2::GlobalReplace(&plain, character, entity);
  return plain;
}

void writeMarkdownTable(llvm::raw_ostream& out, const std::vector<Strings>& rows) {
  for (const Strings& row : rows) {
    out << "| " << llvm::join(llvm::map_range(row, markdownText), " | ") << " |\n";
    if (&row == &rows.front()) out << "|" << llvm::join(Strings(row.size(), "---"), "|") << "|\n";
  }
}

void writeTable(llvm::raw_ostream& out, const std::vector<Strings>& rows, unsigned indent) {
  std::vector<size_t> widths;
  for (const Strings& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (auto [width, cell] : llvm::zip(widths, row)) width = std::max(width, displayWidth(cell));
  }
  for (const Strings& row : rows) {
    std::string line(indent, ' ');
    for (auto [width, cell] : llvm::zip(widths, row)) line += cell + std::string(width - displayWidth(cell) + 2, ' ');
    const StringRef trimmed = StringRef(line).rtrim();
    out << (&row == &rows.front() ? styled(trimmed, Style::Bold) : trimmed.str()) << "\n";
  }
}

}  // namespace cuvet
