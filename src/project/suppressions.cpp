#include "project/suppressions.h"

#include <re2/re2.h>

#include "facts/knowledge.h"

namespace cuvet {

bool Suppression::covers(const Finding& finding) const {
  const auto isHere = [&](const Location& place) {
    return place.file == location.file && (line == 0 || line == place.line);
  };
  return selectorMatches(selector, finding.rule) && llvm::any_of(finding.places(), isHere);
}

std::vector<Suppression> suppressionsIn(const SourceFile& file) {
  static const RE2 kComment(R"((?i)cuvet\s*:\s*ignore(-file)?\s*(?:\[([^\]]*)\])?)", RE2::Latin1);
  std::vector<Suppression> suppressions;
  if (!StringRef(file.text).contains_insensitive("cuvet")) return suppressions;
  const std::vector<Token> tokens = lex(file.text, /*withComments=*/true);
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    std::string wholeFile;
    std::string list;
    if (token.kind != Token::Kind::Comment || !RE2::PartialMatch(token.text.str(), kComment, &wholeFile, &list))
      continue;
    const Location location = file.locate(token);
    unsigned line = location.line;
    if (file.line(line).take_front(location.column - 1).trim().empty()) {
      const auto code = std::find_if(tokens.begin() + static_cast<ptrdiff_t>(index), tokens.end(),
                                     [](const Token& next) { return next.kind != Token::Kind::Comment; });
      if (code != tokens.end()) line = file.locate(*code).line;
    }
    for (const StringRef selector : llvm::split(list, ','))
      suppressions.push_back({location, selector.trim().str(), wholeFile.empty() ? line : 0});
  }
  return suppressions;
}

}  // namespace cuvet
