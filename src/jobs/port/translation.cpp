#include "jobs/port/translation.h"

#include <re2/re2.h>

#include "facts/hip.h"
#include "facts/knowledge.h"
#include "jobs/port/portable_forms.h"
#include "jobs/port/skipped_arms.h"
#include "source/launches.h"
#include "support/files.h"

namespace cuvet {

Translation::Translation(const PortFile& file, PortContext& context)
    : file(file),
      context(context),
      sources(context.sources),
      target(context.target),
      text(file.text),
      settled_(text.size() + 1) {
  static const RE2 kMark(R"((?i)cuvet\s*:\s*port-(off|on)\b)", RE2::Latin1);
  joinLaunchBrackets(text);
  for (size_t end = text.find('\n'); end != std::string::npos; end = text.find('\n', end + 1))
    lineStarts_.push_back(end + 1);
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
    hasMarkedRegion |= isMarked;
    if (!isMarked) tokens.push_back(token);
  });
  if (text != file.text) addJoinedBrackets();
}

void Translation::addJoinedBrackets() {
  for (unsigned offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == file.text[offset]) continue;
    add({file.path, offset, 1, text.substr(offset, 1)});
    if (context.keepsSources) askForEdit(offset, "<<< and >>>");
  }
}

const Token& Translation::operator[](size_t index) const {
  static const Token kNone{.startsLine = true};
  return index < tokens.size() ? tokens[index] : kNone;
}

ArrayRef<Token> Translation::tokensOf(Span span) const {
  return ArrayRef(tokens).slice(span.first, span.second + 1 - span.first);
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

size_t Translation::inOutline(size_t index) const {
  return std::min(file.outline.indexAt(tokens[index].offset), file.outline.size() - 1);
}

size_t Translation::indexAt(unsigned offset) const {
  const auto found = llvm::partition_point(tokens, [&](const Token& token) { return token.end <= offset; });
  return std::min<size_t>(found - tokens.begin(), tokens.size() - 1);
}

Location Translation::locationOf(unsigned begin, unsigned end) const {
  const auto line = static_cast<unsigned>(llvm::upper_bound(lineStarts_, begin) - lineStarts_.begin());
  return {file.path, line, begin - lineStarts_[line - 1] + 1, end - begin};
}

void Translation::add(const Edit& edit) {
  if (edits_.add(edit)) return;
  const Location place = locationOf(edit.offset, edit.offset + edit.length);
  const std::string reason =
      fmt("line {0} needs two edits that overlap, so `{1}` was not written", place.line, StringRef(edit.text).trim());
  unmadeEdits.push_back({file.path, reason, TargetSet::of(0), place});
}

void Translation::askForEdit(unsigned begin, StringRef replacement) {
  if (tokens.empty()) return;
  const std::string change = replacement.empty() ? "something removed" : fmt("`{0}`", replacement.trim());
  report("cuda-name-in-hip-build", indexAt(begin), Severity::Warning,
         fmt("AMD needs {0} here, which a header cannot supply", change),
         "edit the source; port without --compat-header shows how");
}

void Translation::map(unsigned begin, unsigned end, StringRef replacement) {
  if (StringRef(text).slice(begin, end) == replacement) return;
  add({file.path, begin, end - begin, replacement.str()});
  settled_.set(begin, end);
  hasConditionalEdit |= file.outline.placeOf(inOutline(indexAt(begin))).isConditional;
  ++translated;
}

void Translation::replace(unsigned begin, unsigned end, StringRef replacement) {
  if (context.keepsSources && StringRef(text).slice(begin, end) != replacement) askForEdit(begin, replacement);
  map(begin, end, replacement);
}

void Translation::rename(size_t index, StringRef hip) {
  names[tokens[index].text.str()] = hip.str();
  map(tokens[index].offset, tokens[index].end, hip);
}

void Translation::insert(unsigned offset, StringRef addition) {
  if (context.keepsSources) askForEdit(offset, addition);
  insertions_[offset] += addition;
  ++translated;
}

bool Translation::wrap(Span span, StringRef directive) {
  for (size_t index = span.first; index <= span.second; ++index) {
    if (scopeOf(index).kind == TokenOutline::Scope::Kind::Directive) return false;
  }
  const unsigned begin = tokens[span.first].offset;
  const unsigned end = tokens[span.second].end;
  if (context.keepsSources) {
    askForEdit(begin, directive);
    return true;
  }
  const StringRef newline = newlineOf(text);
  const unsigned lineStart = begin + 1 - locationOf(begin, begin).column;
  const bool startsLine = StringRef(text).slice(lineStart, begin).trim().empty();
  const bool endsLine = startsWithAny(StringRef(text).substr(end), {"\n", "\r\n"});
  insert(startsLine ? lineStart : begin, fmt("{0}{1}{2}", startsLine ? "" : newline, directive, newline));
  insert(end, fmt("{0}#endif{1}", newline, endsLine ? "" : newline));
  return true;
}

bool Translation::isSkippedOnAmd(unsigned offset) {
  if (!skippedArms_) skippedArms_ = armsSkippedOnAmd(file, sources);
  return llvm::any_of(*skippedArms_, [&](const auto& arm) { return offset >= arm.first && offset < arm.second; });
}

void Translation::report(StringRef rule, size_t index, Severity severity, std::string message, StringRef help) {
  if (severity == Severity::Error && isSkippedOnAmd(tokens[index].offset)) return;
  const Location location = locationOf(tokens[index].offset, tokens[index].end);
  if (!reported_.emplace(location.line, message).second) return;
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
  findings.push_back({.rule = entry.name,
                      .severity = severity,
                      .evidence = entry.evidence,
                      .location = location,
                      .message = std::move(message),
                      .help = help.empty() ? entry.help : help.str(),
                      .targets = TargetSet::of(0)});
}

void Translation::reportMissing(size_t index, StringRef name) {
  const Version newest = hipFacts().releases().back();
  const Version release = std::min(target.version.release(), newest);
  const Severity severity = target.version.release() > newest ? Severity::Warning : Severity::Error;
  const ReleaseSet having = hipReleasesWithNameFor(name);
  const std::string others = having.empty() ? "" : "; it is in " + describeRocm(having);
  const std::string spelling = isHeaderFile(name) ? fmt("<{0}>", name) : fmt("`{0}`", name);
  report("no-hip-counterpart", index, severity, fmt("HIP {0} has nothing for {1}{2}", release.str(), spelling, others));
}

std::optional<StringRef> Translation::counterpartOf(StringRef name) const { return hipNameFor(name, target.version); }

void Translation::needSupportFor(StringRef code) {
  for (const std::string& header : supportHeadersFor(code)) appendUnique(support, header);
}

void Translation::noteLanes(size_t index) {
  if (std::exchange(usesLanes, true) || warpSizeOn(target.gfx) == 32) return;
  report("hip-lane-mask", index, Severity::Warning,
         fmt("the warp code of this file now takes each half of {0}'s 64 lanes for a warp of 32", target.gfx),
         "see that no warp waits in a loop for its neighbour, since the two halves run in step");
}

void Translation::addPrelude() {
  // A fragment may be included inside a function, so its readers include what it needs.
  if (languageOf(file.path) || isHeaderFile(file.path)) {
    for (const std::string& header : support)
      prelude.push_back(fmt("#include \"{0}\"", supportPathFrom(file.name, header)));
  }
  if (prelude.empty() || tokens.empty()) return;
  std::string lines = llvm::join(prelude, "\n") + "\n";
  RE2::GlobalReplace(&lines, "\n", newlineOf(text).str());
  // They go after the comment that opens the file, unless code shares that comment's last line.
  const StringRef head = StringRef(text).take_front(file.outline[0].offset);
  const size_t lineStart = head.rfind('\n') + 1;
  insertions_[head.drop_front(lineStart).trim().empty() ? lineStart : 0].insert(0, lines);
}

std::string Translation::finish() {
  addPrelude();
  for (const auto& [offset, addition] : insertions_) add({file.path, offset, 0, addition});
  return file.encoding.encode(applyEdits(file.text, edits_.editsIn(file.path)));
}

}  // namespace cuvet
