#include "rules/editor.h"

#include <re2/re2.h>

namespace cuvet {

std::optional<Editor> Editor::at(const AstContext& context, SourceLocation location) {
  static std::map<const SourceFile*, std::vector<Token>> lexed;
  const SourceLocation spelling = context.unit.sources().getSpellingLoc(location);
  const FileTrace* file = context.unit.projectFileAt(spelling);
  if (file == nullptr) return std::nullopt;
  const auto [entry, isNew] = lexed.try_emplace(file->source);
  if (isNew) entry->second = lex(file->source->text);
  const unsigned offset = context.unit.sources().getFileOffset(spelling);
  const auto token = llvm::partition_point(entry->second, [&](const Token& one) { return one.end <= offset; });
  if (token == entry->second.end()) return std::nullopt;
  return Editor(*file, entry->second, token - entry->second.begin());
}

const Token& Editor::operator[](int position) const {
  static const Token kNone;
  return index_ + position < tokens_.size() ? tokens_[index_ + position] : kNone;
}

int Editor::partner(int position) const {
  const bool isAngle = (*this)[position].is("<");
  const int step = isOneOf((*this)[position].text, {")", "]", "}"}) ? -1 : 1;
  int depth = 0;
  int angles = 0;
  for (int next = position; !(*this)[next].text.empty(); next += step) {
    const StringRef text = (*this)[next].text;
    depth +=
        step * (static_cast<int>(isOneOf(text, {"(", "[", "{"})) - static_cast<int>(isOneOf(text, {")", "]", "}"})));
    if (isAngle && depth == 0 && isOneOf(text, {"<", ">", ">>", ">>>"}))
      angles += text == "<" ? 1 : -static_cast<int>(text.size());
    // A `>>` that also closes an outer list cannot be edited as this list's end.
    if (depth < 0 || angles < 0 || (isAngle && text == ";")) break;
    if (depth == 0 && angles == 0) return next;
  }
  return position;
}

int Editor::nameStart() const {
  int first = 0;
  while ((*this)[first - 1].is("::") && (*this)[first - 2].isIdentifier() &&
         !isOneOf((*this)[first - 2].text, {"return", "public", "const", "typename", "case"}))
    first -= 2;
  return (*this)[first - 1].is("::") ? first - 1 : first;
}

Strings Editor::argumentsAt(int open) const {
  Strings arguments;
  const int close = partner(open);
  int angles = 0;
  for (int start = open + 1, next = start; next <= close && close > open + 1; ++next) {
    const StringRef token = (*this)[next].text;
    if (isOneOf(token, {"(", "[", "{"})) next = partner(next);
    if ((*this)[open].is("<") && next < close && isOneOf(token, {"<", ">", ">>"}))
      angles += token == "<" ? 1 : -static_cast<int>(token.size());
    if (next < close && (token != "," || angles > 0)) continue;
    // The list's own `>` may be the second half of a `>>`.
    arguments.push_back(text(start, next - 1) +
                        (next == close && (*this)[open].is("<") ? (*this)[close].text.drop_back().str() : ""));
    start = next + 1;
  }
  return arguments;
}

std::string Editor::text(int first, int last) const {
  return StringRef(file().text).slice((*this)[first].offset, (*this)[last].end).str();
}

Editor& Editor::edit(unsigned offset, unsigned end, std::string text) {
  if (newlineOf(file().text) != "\n") RE2::GlobalReplace(&text, "\r?\n", "\r\n");
  edits_.push_back({file().path, offset, end - offset, std::move(text)});
  return *this;
}

Editor& Editor::replace(int first, int last, StringRef text) {
  return edit((*this)[first].offset, (*this)[last].end, text.str());
}

Editor& Editor::insertBefore(int position, StringRef text) {
  return edit((*this)[position].offset, (*this)[position].offset, text.str());
}

Editor& Editor::wrapLines(int first, int last, StringRef condition) {
  const unsigned begin = file().lineStart(file().locate((*this)[first]).line);
  const unsigned end = file().lineStart(file().locate((*this)[last]).line + 1);
  const StringRef lines = StringRef(file().text).slice(begin, end);
  return edit(begin, end, fmt("#if {0}\n{1}{2}#endif\n", condition, lines, lines.ends_with("\n") ? "" : "\n"));
}

Editor& Editor::addPreamble(StringRef lines) {
  const StringRef before = StringRef(file().text).take_front((*this)[0].offset);
  if (lines.contains('\n') && before.contains(lines)) return *this;
  const std::vector<Directive>& directives = file().directives;
  const size_t here = file().directivesBefore((*this)[0].offset);
  unsigned offset = file().lineStart(file().locate(tokens_.front()).line);
  // The last include or guard that comes before any code and that encloses, or is level with, the location.
  const bool codeComesFirst = !tokens_.front().is("#");
  for (size_t index = 0; index < here && !codeComesFirst && directives[index].end <= (*this)[0].offset; ++index) {
    const Directive& directive = directives[index];
    const bool isGuard = !file().guard.empty() && index == 1;
    if (directive.kind == Directive::Kind::If && (index > 0 || file().guard.empty())) {
      const size_t end = file().endifOf(index);
      if (end >= here) break;
      const auto inside = ArrayRef(directives).slice(index, end - index);
      if (llvm::any_of(inside, [](const Directive& one) { return one.kind == Directive::Kind::Include; }))
        offset = file().lineStart(file().locate(directives[end].end, 0).line + 1);
      index = end;
    } else if (isGuard || directive.kind == Directive::Kind::Include ||
               (directive.kind == Directive::Kind::Pragma && index == 0)) {
      offset = file().lineStart(file().locate(directive.end, 0).line + 1);
    }
    if (directives[index].codeFollows) break;
  }
  // Inside a comment that began on the directive's line, nothing can be added safely.
  const auto next = llvm::partition_point(tokens_, [&](const Token& token) { return token.offset < offset; });
  const StringRef gap = StringRef(file().text).slice(next == tokens_.begin() ? 0 : (next - 1)->end, offset);
  if (gap.count("/*") > gap.count("*/")) offset = file().lineStart(file().locate(*next).line);
  return edit(offset, offset, fmt(lines.starts_with("#include") ? "{0}\n" : "\n{0}\n", lines));
}

std::optional<Fix> includeHeader(const AstContext& context, SourceLocation location, StringRef header) {
  auto editor = Editor::at(context, location);
  if (!editor) return std::nullopt;
  return editor->addInclude(header).finish("other toolchains read this header here already");
}

std::optional<Fix> replaceToken(const AstContext& context, SourceLocation location, StringRef text,
                                StringRef safeBecause) {
  auto editor = Editor::at(context, location);
  return editor ? std::optional(editor->replace(0, 0, text).finish(safeBecause)) : std::nullopt;
}

std::optional<Fix> insertBefore(const AstContext& context, SourceLocation location, StringRef text,
                                StringRef safeBecause) {
  auto editor = Editor::at(context, location);
  return editor ? std::optional(editor->insertBefore(0, text).finish(safeBecause)) : std::nullopt;
}

void dropDisputedFixes(AstContext& context) {
  const clang::SourceManager& sources = context.unit.sources();
  std::map<SourceLocation, std::vector<size_t>> bySpelling;
  for (const auto& [index, location] : context.macroReports) {
    if (context.candidates[index].finding.fix) bySpelling[sources.getSpellingLoc(location)].push_back(index);
  }
  if (bySpelling.empty()) return;
  std::map<SourceLocation, std::set<SourceLocation>> unreported;
  for (const clang::Token& token : context.unit.tokens) {
    const SourceLocation spelling =
        token.getLocation().isMacroID() ? sources.getSpellingLoc(token.getLocation()) : SourceLocation();
    if (bySpelling.contains(spelling)) unreported[spelling].insert(token.getLocation());
  }
  for (const SourceLocation location : llvm::make_second_range(context.macroReports))
    unreported[sources.getSpellingLoc(location)].erase(location);
  for (const auto& [spelling, indices] : bySpelling) {
    const std::optional<Fix> first = context.candidates[indices.front()].finding.fix;
    const bool onlyAdds = llvm::all_of(
        first->edits, [](const Edit& edit) { return edit.length == 0 && StringRef(edit.text).ends_with("\n"); });
    if (onlyAdds || (unreported[spelling].empty() && llvm::all_of(indices, [&](size_t index) {
                       return context.candidates[index].finding.fix == first;
                     })))
      continue;
    for (const size_t index : indices) context.candidates[index].finding.fix.reset();
  }
}

}  // namespace cuvet
