#include "rules/api/case_guard.h"

namespace cuvet {
namespace {

constexpr int kKeyword = -1;
constexpr int kColon = 1;

bool isLabel(const Token& token) { return isOneOf(token.text, {"case", "default"}); }

/// Whether control surely does not run on from the statement that ends at `last`.
bool jumpsAway(const Editor& tokens, int last) {
  if (tokens[last].is("}")) return tokens[tokens.partner(last) - 1].is(":") && jumpsAway(tokens, last - 1);
  if (!tokens[last].is(";")) return false;
  int first = last;
  while (!isOneOf(tokens[first - 1].text, {";", "{", "}", ":", ""}))
    first = tokens[first - 1].is(")") ? tokens.partner(first - 1) : first - 1;
  return isOneOf(tokens[first].text, {"break", "continue", "goto", "return"});
}

/// The last token before the next label. Nothing if a directive or a nested label comes first.
std::optional<int> lastOfStatements(const Editor& tokens) {
  int depth = 0;
  for (int next = kColon + 1; !isOneOf(tokens[next].text, {"#", ""}); ++next) {
    if (depth == 0 && (isLabel(tokens[next]) || tokens[next].is("}"))) return next - 1;
    if (isLabel(tokens[next])) break;
    if (tokens[next].is("{")) ++depth;
    if (tokens[next].is("}")) --depth;
  }
  return std::nullopt;
}

/// `[[fallthrough]];` is an error unless a label follows it, so it goes with the label.
int startWithAttribute(const Editor& tokens) {
  const int close = kKeyword - 2;
  const bool isMarked = tokens[close + 1].is(";") && tokens[close].is("]") && tokens[close - 2].is("fallthrough");
  return isMarked && !isLabel(tokens[kColon + 1]) ? tokens.partner(close) : kKeyword;
}

}  // namespace

bool guardCase(Editor& editor, StringRef condition) {
  if (!editor[kKeyword].is("case") || !editor[kColon].is(":")) return false;
  const int before = kKeyword - 1;
  const bool opensSwitch = editor[before].is("{") && editor[editor.partner(before - 1) - 1].is("switch");
  const std::optional<int> last = opensSwitch || jumpsAway(editor, before) ? lastOfStatements(editor) : std::nullopt;
  editor.wrap(last ? kKeyword : startWithAttribute(editor), last.value_or(kColon), condition);
  return true;
}

}  // namespace cuvet
