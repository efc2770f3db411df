#include "port/translation.h"

#include <re2/re2.h>

#include "facts/knowledge.h"
#include "guards/launches.h"
#include "project/edits.h"

namespace cuvet {

Translation::Translation(const PortFile& file, const PortSources& sources, const Target& target)
    : file(file), sources(sources), target(target), text(file.text) {
  static const RE2 kMark(R"((?i)cuvet\s*:\s*port-(off|on)\b)", RE2::Latin1);
  joinLaunchBrackets(text);
  bool isMarked = false;
  bool lineHasCode = false;
  forEachToken(text, /*withComments=*/true, [&](Token token) {
    lineHasCode &= !token.startsLine;
    if (token.kind == Token::Kind::Comment) {
      if (std::string state; RE2::PartialMatch({token.text.data(), token.text.size()}, kMark, &state))
        isMarked = StringRef(state).equals_insensitive("off");
      return;
    }
    token.startsLine = !std::exchange(lineHasCode, true);
    if (!isMarked) tokens.push_back(token);
  });
}

const Token& Translation::operator[](size_t index) const {
  static const Token kNone{.startsLine = true};
  return index < tokens.size() ? tokens[index] : kNone;
}

size_t Translation::endOfDirective(size_t hash) const {
  while (!(*this)[hash + 1].startsLine) ++hash;
  return hash;
}

std::vector<Translation::Span> Translation::argumentsAt(size_t open) const {
  std::vector<Span> arguments;
  const size_t close = (*this)[open].is("(") ? closingBracket(tokens, open) : tokens.size();
  for (size_t start = open + 1, next = start; close < tokens.size() && next <= close && close > open + 1; ++next) {
    if (next < close && isOneOf(tokens[next].text, {"(", "[", "{"})) next = closingBracket(tokens, next);
    if (next < close && !tokens[next].is(",")) continue;
    arguments.emplace_back(start, next - 1);
    start = next + 1;
  }
  return arguments;
}

bool Translation::isOwnName(size_t index) const {
  const std::string name = tokens[index].text.str();
  if (!file.ownNames.contains(name) && !file.includedNames.contains(name)) return false;
  if (const auto settled = sources.ownership.find({file.path, tokens[index].offset});
      settled != sources.ownership.end())
    return !settled->second;
  // `::name` in a wrapper of the same name, and `name variable`, are the toolkit's.
  const bool isGlobal =
      (*this)[index - 1].is("::") && (!(*this)[index - 2].isIdentifier() || (*this)[index - 2].is("return"));
  return !isGlobal && (!(*this)[index + 1].isIdentifier() || (*this)[index - 1].is("define"));
}

void Translation::replace(unsigned begin, unsigned end, StringRef replacement) {
  const auto after = edits_.upper_bound({begin, end});
  const bool overlaps = (after != edits_.end() && after->first.first < end) ||
                        (after != edits_.begin() && std::prev(after)->first.second > begin);
  if (overlaps || StringRef(text).slice(begin, end) == replacement) return;
  // Insertions at one place follow each other.
  edits_.try_emplace({begin, end}, Edit{"", begin, end - begin}).first->second.text += replacement;
  ++translated;
}

bool Translation::isEdited(size_t index) const {
  const auto after = edits_.upper_bound({tokens[index].offset, UINT_MAX});
  return after != edits_.begin() && std::prev(after)->first.second > tokens[index].offset;
}

bool Translation::wrapLines(size_t first, size_t last, StringRef directive) {
  const StringRef rest = StringRef(text).substr(tokens[last].end);
  const size_t start = StringRef(text).rfind('\n', tokens[first].offset) + 1;
  if (!startsWithAny(rest, {"\n", "\r\n"}) || !StringRef(text).slice(start, tokens[first].offset).trim().empty())
    return false;
  const StringRef newline = newlineOf(rest);
  replace(start, start, (directive + newline).str());
  replace(tokens[last].end, tokens[last].end, (newline + "#endif").str());
  return true;
}

Finding& Translation::report(StringRef rule, size_t index, Severity severity, std::string message) {
  constexpr size_t kFindingLimit = 1000;
  const Token& token = tokens[index];
  if (findings.size() == kFindingLimit) return repeated_;
  const StringRef before = StringRef(text).take_front(token.offset);
  const Location location{file.path, static_cast<unsigned>(before.count('\n') + 1),
                          static_cast<unsigned>(token.offset - before.rfind('\n')), token.end - token.offset};
  if (!reported_.emplace(std::to_string(location.line), message).second) return repeated_;
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
  return findings.emplace_back(Finding{.rule = entry.name,
                                       .severity = severity,
                                       .evidence = entry.evidence,
                                       .location = location,
                                       .message = std::move(message),
                                       .help = entry.help,
                                       .targets = TargetSet::of(0)});
}

void Translation::reportMissing(size_t index, StringRef name) {
  report("no-hip-counterpart", index, Severity::Error,
         fmt("HIP {0} has nothing for `{1}`", target.version.str(), name));
}

std::string Translation::finish() const {
  std::string result = applyEdits(text, llvm::make_second_range(edits_));
  std::string lines = prelude.empty() || tokens.empty() ? "" : llvm::join(prelude, "\n") + "\n";
  RE2::GlobalReplace(&lines, "\n", newlineOf(text).str());
  // They go after the comment that opens the file, unless code shares that comment's last line.
  const StringRef head = StringRef(text).take_front(lines.empty() ? 0 : lex(text).front().offset);
  const size_t lineStart = head.rfind('\n') + 1;
  result.insert(head.drop_front(lineStart).trim().empty() ? lineStart : 0, lines);
  return (file.hasByteOrderMark ? "\xEF\xBB\xBF" : "") + result;
}

}  // namespace cuvet
