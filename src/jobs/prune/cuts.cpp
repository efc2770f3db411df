#include "jobs/prune/cuts.h"

#include <re2/re2.h>

namespace cuvet::prune {

unsigned Cuts::lineBegin(unsigned index) const {
  const unsigned begin = file_[index].begin;
  const unsigned start = file_.source.lineStart(file_.source.locate(begin, 0).line);
  return StringRef(file_.source.text).slice(start, begin).trim().empty() ? start : begin;
}

unsigned Cuts::lineEnd(unsigned index) const {
  static const RE2 kRest(
      R"((?:[ \t\f\v]|\\[ \t]*\r?\n|/\*(?s:.*?)\*/)*(?://(?:\\[ \t]*\r?\n|[^\r\n])*)?(?:\r\n|\r|\n)?)", RE2::Latin1);
  re2::StringPiece rest(file_.source.text);
  rest.remove_prefix(file_[index].end);
  RE2::Consume(&rest, kRest);
  return file_.source.text.size() - rest.size();
}

void Cuts::replace(unsigned begin, unsigned end, std::string text) {
  edits_.push_back({file_.source.path, begin, end - begin, std::move(text)});
}

void Cuts::removeLines(unsigned first, unsigned last) { replace(lineBegin(first), lineEnd(last)); }

void Cuts::removeArm(unsigned arm) { replace(lineBegin(arm), lineBegin(file_[arm].next)); }

void Cuts::respell(unsigned arm, StringRef keyword) {
  const Directive& directive = file_[arm];
  const std::vector<Token> words = lex(intern(StringRef(file_.source.text).slice(directive.begin, directive.end)));
  replace(directive.begin + words[1].offset, keyword == "else" ? directive.end : directive.begin + words[1].end,
          keyword.str());
}

void Cuts::removeCommentAbove(unsigned first, unsigned last, bool bodyStays) {
  static const RE2 kRelease(R"((?i)\b(cuda|nvcc|ctk|gcc|msvc|clang|rocm|hip|cub|thrust|cccl|sm)[^\n\d]{0,12}\d)",
                            RE2::Latin1);
  static const RE2 kTrouble(R"((?i)fail|bug|work.?around|broken|crash|below|older|before|prior|(n't|not|no) )",
                            RE2::Latin1);
  const SourceFile& source = file_.source;
  const unsigned line = source.locate(file_[first].begin, 0).line;
  unsigned top = line;
  while (top > 1 && source.line(top - 1).ltrim().starts_with("//")) --top;
  const std::string comment = StringRef(source.text).slice(source.lineStart(top), source.lineStart(line)).str();
  // The lines may be the end of a raw string, a block comment or a macro, or else the file's licence.
  if (top == 1 || top == line || source.line(top - 1).ends_with("\\") ||
      containsAny(comment, {"*/", "\"", "Copyright"}))
    return;
  const bool isSetApart =
      source.line(top - 1).trim().empty() && source.line(source.locate(lineEnd(last), 0).line).trim().empty();
  const bool namesRelease = RE2::PartialMatch(comment, kRelease);
  if (bodyStays ? namesRelease && RE2::PartialMatch(comment, kTrouble) : namesRelease || isSetApart)
    replace(source.lineStart(top), source.lineStart(line));
}

std::vector<Edit> Cuts::take() {
  std::vector<Edit> sorted = std::exchange(edits_, {});
  llvm::sort(sorted,
             [](const Edit& a, const Edit& b) { return std::tie(a.offset, b.length) < std::tie(b.offset, a.length); });
  std::vector<Edit> joined;
  for (const Edit& edit : sorted) {
    if (joined.empty() || edit.offset >= joined.back().offset + joined.back().length) {
      joined.push_back(edit);
    } else {
      joined.back().length = std::max(joined.back().length, edit.offset + edit.length - joined.back().offset);
    }
  }
  return joined;
}

}  // namespace cuvet::prune
