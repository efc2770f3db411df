#include "project/suppressions.h"

#include <re2/re2.h>

namespace cuvet {

std::vector<Suppression> suppressionsIn(const SourceFile& file) {
  static const RE2 kComment(R"((?i)cuvet\s*:\s*ignore(-file)?\s*(?:\[([^\]]*)\])?)", RE2::Latin1);
  std::vector<Suppression> suppressions;
  if (!StringRef(file.text).contains_insensitive("cuvet")) return suppressions;
  const std::vector<Token> tokens = lex(file.text, /*withComments=*/true);
  size_t code = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    std::string wholeFile;
    std::string list;
    if (token.kind != Token::Kind::Comment || !RE2::PartialMatch(token.text.str(), kComment, &wholeFile, &list))
      continue;
    const Location location = file.locate(token);
    unsigned line = location.line;
    if (file.line(line).take_front(location.column - 1).trim().empty()) {
      code = std::max(code, index);
      while (code < tokens.size() && tokens[code].kind == Token::Kind::Comment) ++code;
      if (code < tokens.size()) line = file.locate(tokens[code]).line;
    }
    for (const StringRef selector : llvm::split(list, ','))
      suppressions.push_back({location, selector.trim().str(), wholeFile.empty() ? line : 0});
  }
  return suppressions;
}

}  // namespace cuvet
