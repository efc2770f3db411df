#include "source/launches.h"

#include <re2/re2.h>

#include "source/tokens.h"

namespace cuvet {

void joinLaunchBrackets(std::string& text) {
  static const RE2 kSpaced(R"(<<\s+<|<\s+<<|<\s+<\s+<|>>\s+>\s*\()", RE2::Latin1);
  if (!RE2::PartialMatch(text, kSpaced)) return;
  const std::string original = text;
  const std::vector<Token> tokens = lex(original);
  char wanted = '<';
  for (size_t first = 1; first < tokens.size(); ++first) {
    size_t count = 0;
    size_t end = first;
    for (; end < tokens.size() && count < 3 && tokens[end].text.trim(wanted).empty(); ++end)
      count += tokens[end].text.size();
    if (tokens[first].is(";")) wanted = '<';
    if (count != 3 || tokens[first - 1].is("operator") ||
        (wanted == '>' && (end == tokens.size() || !tokens[end].is("("))))
      continue;
    for (const Token& token : ArrayRef(tokens).slice(first, end - first))
      text.replace(token.offset, token.text.size(), token.text.size(), ' ');
    if (StringRef(original).substr(tokens[first].offset, 3).find_first_of("\r\n") == StringRef::npos)
      text.replace(tokens[first].offset, 3, 3, wanted);
    wanted = wanted == '<' ? '>' : '<';
    first = end - 1;
  }
}

}  // namespace cuvet
