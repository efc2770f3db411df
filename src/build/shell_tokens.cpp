#include "build/shell_tokens.h"

#include <re2/re2.h>

#include "build/command_line.h"

namespace cuvet {
namespace {

using Kind = ShellToken::Kind;

bool isNameCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The length of the bracketed text that `text` opens with; all of it if the bracket is never closed.
size_t bracketedLength(StringRef text, char close) {
  size_t depth = 0;
  for (const auto [index, c] : llvm::enumerate(text)) {
    if (c == text.front()) ++depth;
    if (c == close && --depth == 0) return index + 1;
  }
  return text.size();
}

/// The length of the `$NAME`, `${...}`, `$(...)` or backquoted command that `text` opens with, or 0.
size_t expansionLength(StringRef text) {
  if (text.starts_with("`")) return text.find('`', 1) + 1;
  if (!text.consume_front("$") || text.empty()) return 0;
  if (text.front() == '(') return 1 + bracketedLength(text, ')');
  if (text.front() == '{') return 1 + bracketedLength(text, '}');
  if (StringRef("@*<^?").contains(text.front())) return 2;
  const size_t name = text.take_while(isNameCharacter).size();
  return name == 0 ? 0 : 1 + name;
}

class PosixLexer {
 public:
  explicit PosixLexer(StringRef script) : rest_(script) {}

  std::vector<ShellToken> run() {
    while (!(rest_ = rest_.ltrim(" \t\r")).empty()) {
      const StringRef afterDigits = rest_.ltrim("0123456789");
      if (rest_.consume_front("\\\n") || rest_.consume_front("\\\r\n")) continue;
      if (rest_.front() == '#') {
        rest_ = rest_.drop_until([](char c) { return c == '\n'; });
      } else if (startsWithAny(afterDigits, {"<", ">", "&>"})) {
        rest_ = afterDigits.ltrim("<>&|");
        tokens_.push_back({Kind::Redirection});
      } else if (rest_.consume_front("(")) {
        tokens_.push_back({Kind::Open});
      } else if (rest_.consume_front(")")) {
        tokens_.push_back({Kind::Close});
      } else if (StringRef(";&|\n").contains(rest_.front())) {
        rest_ = rest_.drop_front();
        tokens_.push_back({Kind::Separator});
      } else {
        readWord();
      }
    }
    return std::move(tokens_);
  }

 private:
  void take(size_t length, bool isQuoted, bool isExpansion = false) {
    std::vector<ShellToken::Part>& parts = tokens_.back().parts;
    if (parts.empty() || isExpansion || parts.back().isExpansion || parts.back().isQuoted != isQuoted)
      parts.push_back({"", isExpansion, isQuoted});
    parts.back().text += rest_.take_front(length);
    rest_ = rest_.substr(length);
  }

  void readDoubleQuoted() {
    take(0, true);
    while (!rest_.empty() && !rest_.consume_front("\"")) {
      if (rest_.consume_front("\\\n")) continue;
      if (startsWithAny(rest_, {"\\\"", "\\\\", "\\$", "\\`"})) {
        rest_ = rest_.drop_front();
        take(1, true);
      } else {
        const size_t expansion = expansionLength(rest_);
        take(std::max<size_t>(expansion, 1), true, expansion > 0);
      }
    }
  }

  /// Tools that echo their arguments leave `-DF(x)=x` and `-DT=pair<int,int>` bare, where a shell would see operators.
  size_t bareBracketsLength(bool isDefinition) const {
    if (rest_.front() != '(' && (rest_.front() != '<' || !isDefinition)) return 0;
    constexpr size_t kLongest = 256;
    const StringRef word = rest_.take_front(kLongest).take_until(llvm::isSpace);
    const char close = rest_.front() == '(' ? ')' : '>';
    return word.contains(close) ? bracketedLength(word, close) : 0;
  }

  void readWord() {
    tokens_.emplace_back();
    const bool isDefinition = rest_.starts_with("-D");
    while (!rest_.empty()) {
      if (rest_.consume_front("\\\n") || rest_.consume_front("\\\r\n")) continue;
      if (const size_t expansion = expansionLength(rest_)) {
        take(expansion, false, true);
      } else if (const size_t brackets = bareBracketsLength(isDefinition)) {
        take(brackets, false);
      } else if (StringRef(" \t\r\n;&|<>()").contains(rest_.front())) {
        return;
      } else if (rest_.consume_front("\\")) {
        take(1, true);
      } else if (rest_.consume_front("\"")) {
        readDoubleQuoted();
      } else if (rest_.front() == '\'' && rest_.drop_front().contains('\'')) {
        rest_ = rest_.drop_front();
        take(rest_.find('\''), true);
        rest_ = rest_.drop_front();
      } else {
        take(1, false);
      }
    }
  }

  StringRef rest_;
  std::vector<ShellToken> tokens_;
};

ShellToken windowsWord(const std::string& word) {
  static const RE2 kVariable(R"(%\w+%|\$\(\w+\))", RE2::Latin1);
  return {Kind::Word, {{word, RE2::PartialMatch(word, kVariable), true}}};
}

std::vector<ShellToken> windowsTokens(StringRef line) {
  static const RE2 kInnerShell(R"re((?i)\s*\S*\bcmd(?:\.exe)?"?\s+(?:/[a-z]\s+)*?/c\s+(?:"(.*)"|(.*?))\s*)re",
                               RE2::Latin1);
  std::string quoted;
  std::string bare;
  if (RE2::FullMatch(line.str(), kInnerShell, &quoted, &bare)) line = quoted.empty() ? bare : quoted;
  std::vector<ShellToken> tokens;
  while (!line.empty()) {
    bool isQuoted = false;
    const StringRef command = line.take_until([&](char c) {
      isQuoted ^= c == '"';
      return !isQuoted && (c == '&' || c == '|');
    });
    line = line.substr(command.size() + 1);
    llvm::append_range(tokens, llvm::map_range(splitWindowsCommandLine(command), windowsWord));
    tokens.push_back({Kind::Separator});
  }
  return tokens;
}

}  // namespace

std::string ShellToken::text() const {
  std::string whole;
  for (const Part& part : parts) whole += part.text;
  return whole;
}

bool isWindowsLine(StringRef line) {
  static const RE2 kWindows(
      R"((?i)(^|[\s"=]|[-/]I)[a-z]:\\|^\s*\S+\.exe\b|[-/]I"?\.\.\\|[\w.]\\\w+\.(cu|cpp|cc|obj)\b)", RE2::Latin1);
  return RE2::PartialMatch({line.data(), line.size()}, kWindows);
}

std::vector<ShellToken> shellTokens(StringRef script) {
  return isWindowsLine(script) && !script.contains('\n') ? windowsTokens(script) : PosixLexer(script).run();
}

}  // namespace cuvet
