#include "report/formats.h"
#include "report/table.h"
#include "support/files.h"

namespace cuvet {

std::string snippetFor(const Location& location, SourceFiles& files) {
  constexpr size_t kContext = 70;
  const std::string text = files.lineAt(location);
  if (text.empty()) return "";
  const StringRef line = text;
  const StringRef before = line.take_front(location.column - 1);
  const StringRef marked = line.substr(before.size(), std::min<size_t>(location.length, kContext));
  const StringRef after = line.drop_front(before.size() + marked.size());
  const std::string lead = (before.size() > kContext ? "..." : "") + before.take_back(kContext).str();
  const std::string shown =
      printable(lead + marked.str() + after.take_front(kContext).str()) + (after.size() > kContext ? "..." : "");
  return fmt("{0} {1}\n{2} {3}{4}\n", styled(fmt("{0,5} |", location.line), Style::Blue), shown,
             styled("      |", Style::Blue), std::string(displayWidth(printable(lead)), ' '),
             styled(std::string(std::max<size_t>(displayWidth(printable(marked)), 1), '^'), Style::Red));
}

}  // namespace cuvet
