#include "rules/editor.h"

#include <re2/re2.h>

#include "rules/outline.h"
#include "rules/own_macros.h"

namespace cuvet {
namespace {

/// What the editors of one parse learn about its files, so that no fix costs a pass over a file.
struct Memory {
  mutable std::map<const SourceFile*, std::vector<Token>> tokens;
  mutable std::map<clang::FileID, Outline> outlines;
  /// Where each helper first stands in a file.
  mutable std::map<std::pair<const SourceFile*, std::string>, size_t> helpers;
};

Memory emptyMemory(const AstContext& /*context*/) { return {}; }

const Token* tokenFrom(ArrayRef<Token> tokens, unsigned offset) {
  return llvm::partition_point(tokens, [&](const Token& token) { return token.end <= offset; });
}

std::string withLineEndsOf(const SourceFile& file, std::string text) {
  if (StringRef(text).contains('\n') && newlineOf(file.text) != "\n") RE2::GlobalReplace(&text, "\r?\n", "\r\n");
  return text;
}

bool wouldJoin(StringRef token, StringRef following) {
  // Two lists of template arguments may end together.
  if (token.empty() || following.empty() || (token.ends_with(">") && following.starts_with(">"))) return false;
  const std::string both = (token + following).str();
  const std::vector<Token> tokens = lex(both);
  return tokens.empty() || tokens.front().text != token;
}

/// Whether an #include of `header` belongs under the same test as the code that needs it.
bool governs(const AstContext& context, const SourceFile& file, const Directive& test, StringRef header) {
  const auto mentions = [&](auto isWanted) { return llvm::any_of(test.tokens, isWanted); };
  // Both passes should read a header, and a macro of this file may not be defined yet.
  const bool isUnfit = mentions([&](const Token& token) {
    const auto isInFile = [&](const OwnMacro& macro) { return macro.file == &file; };
    return token.is("__CUDA_ARCH__") || llvm::any_of(ownMacrosNamed(context, token.text), isInFile);
  });
  // Any test may be the one that keeps CUDA out of a build. A standard header is only kept from C.
  const auto asksForCxx = [](const Token& token) { return isOneOf(token.text, {"__cplusplus", "__CUDACC__"}); };
  return !isUnfit && (cudaFacts().hasHeader(header) || mentions(asksForCxx));
}

}  // namespace

std::optional<Editor> Editor::at(const AstContext& context, SourceLocation location) {
  const FileTrace* file = context.unit.projectFileAt(context.unit.sources().getSpellingLoc(location));
  if (file == nullptr) return std::nullopt;
  const auto [entry, isNew] = context.shared(emptyMemory).tokens.try_emplace(file->source);
  if (isNew) entry->second = lex(file->source->text);
  Editor editor(context, location, *file->source, entry->second);
  return editor[0].text.empty() ? std::nullopt : std::optional(std::move(editor));
}

Editor::Editor(const AstContext& context, SourceLocation location, const SourceFile& source, ArrayRef<Token> tokens)
    : context_(&context), location_(location), source_(&source), tokens_(tokens) {
  const unsigned offset = context.unit.sources().getDecomposedSpellingLoc(location).second;
  if (const unsigned count = source.directivesBefore(offset); count > 0) {
    const Directive& directive = source.directives[count - 1];
    if (directive.macro && !directive.macro->body.empty() && offset < directive.end) {
      macro_ = directive.macro->name;
      tokens_ = ArrayRef(tokenFrom(tokens, directive.macro->body.front().offset), tokenFrom(tokens, directive.end));
    }
  }
  index_ = tokenFrom(tokens_, offset) - tokens_.begin();
}

const Outline& Editor::outline() const {
  const Memory& memory = context_->shared(emptyMemory);
  const clang::FileID id = context_->unit.sources().getDecomposedSpellingLoc(location_).first;
  return memory.outlines.try_emplace(id, *context_, id, file(), memory.tokens.at(source_)).first->second;
}

const Token& Editor::operator[](int position) const {
  static const Token kNone;
  return index_ + position < tokens_.size() ? tokens_[index_ + position] : kNone;
}

bool Editor::isName(int position) const {
  clang::ASTContext& ast = context_->unit.context();
  return (*this)[position].isIdentifier() && !ast.Idents.get((*this)[position].text).isKeyword(ast.getLangOpts());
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
  // In `else ::name` or `EMPTY_MACRO ::name` the word is no qualifier, and the parser's tokens tell.
  const std::optional<size_t> parsed = context_->tokenIndex(location_);
  const auto isQualifier = [&](int position) {
    const bool wasParsed = parsed && std::cmp_less_equal(-position, *parsed);
    return isName(position) && isContiguous(position, 0) &&
           (!wasParsed || context_->unit.tokens[*parsed + position].is(clang::tok::identifier));
  };
  int first = 0;
  while ((*this)[first - 1].is("::") && isQualifier(first - 2)) first -= 2;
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

bool Editor::isGuarded() const { return outline().at((*this)[0].offset).arm.has_value(); }

bool Editor::isContiguous(int first, int last) const {
  const Token& start = (*this)[first];
  const unsigned before = file().directivesBefore(start.offset);
  if (start.text.empty() || (*this)[last].text.empty() || before != file().directivesBefore((*this)[last].offset))
    return false;
  return !macro_.empty() || before == 0 || file().directives[before - 1].end <= start.offset;
}

Editor& Editor::giveUp() {
  hasGivenUp_ = true;
  return *this;
}

Editor& Editor::edit(unsigned offset, unsigned end, std::string text) {
  edits_.push_back({file().path, offset, end - offset, withLineEndsOf(file(), std::move(text))});
  return *this;
}

/// `before` and `after` are the tokens between which the text goes.
Editor& Editor::write(int before, int after, unsigned offset, unsigned end, StringRef text) {
  const std::string terminated = text.str();
  const std::vector<Token> words = lex(terminated);
  for (const Token& word : words) {
    bool isNew = word.isIdentifier();
    for (int old = before + 1; old < after; ++old) isNew &= !(*this)[old].is(word.text);
    if (isNew) newWords_.push_back(word.text.str());
  }
  const StringRef left = (*this)[before].end == offset ? (*this)[before].text : "";
  const StringRef right = (*this)[after].offset == end ? (*this)[after].text : "";
  const bool joinsLeft = wouldJoin(left, text.empty() ? right : text);
  const bool joinsRight = !words.empty() && !text.ends_with(" ") && wouldJoin(words.back().text, right);
  return edit(offset, end, fmt("{0}{1}{2}", joinsLeft ? " " : "", text, joinsRight ? " " : ""));
}

Editor& Editor::replace(int first, int last, StringRef text) {
  if (!isContiguous(first, last)) return giveUp();
  return write(first - 1, last + 1, (*this)[first].offset, (*this)[last].end, text);
}

Editor& Editor::insertBefore(int position, StringRef text) {
  if (!isContiguous(position, position)) return giveUp();
  return write(position - 1, position, (*this)[position].offset, (*this)[position].offset, text);
}

Editor& Editor::wrap(int first, int last, StringRef condition) {
  // No directive can stand in a macro's definition or arguments.
  if (location_.isMacroID() || !isContiguous(first, last)) return giveUp();
  const StringRef source = file().text;
  unsigned begin = file().lineStart(file().locate((*this)[first]).line);
  unsigned end = file().lineStart(file().locate((*this)[last]).line + 1);
  const bool startsLine = source.slice(begin, (*this)[first].offset).trim().empty();
  const StringRef rest = source.slice((*this)[last].end, end).trim();
  if (!startsLine) begin = (*this)[first].offset;
  if (!rest.empty() && !rest.starts_with("//")) end = (*this)[last].end;
  const StringRef code = source.slice(begin, end);
  return edit(
      begin, end,
      fmt("{0}#if {1}\n{2}{3}#endif\n", startsLine ? "" : "\n", condition, code, code.ends_with("\n") ? "" : "\n"));
}

/// Whether an earlier fix put the lines where every reader of the location has read them.
bool Editor::holdsAlready(StringRef lines) const {
  const auto [entry, isNew] = context_->shared(emptyMemory).helpers.try_emplace({source_, lines.str()});
  if (isNew) entry->second = file().text.find(withLineEndsOf(file(), lines.str()));
  if (entry->second == std::string::npos || entry->second > (*this)[0].offset) return false;
  const std::optional<unsigned> arm = entry->second > 0 ? outline().at(entry->second - 1).arm : std::nullopt;
  return !arm || (*this)[0].offset < file().directives[file().directives[*arm].next].begin;
}

Editor& Editor::addHelper(StringRef lines) {
  helpers_ += lines;
  if (holdsAlready(lines)) return *this;
  const Outline::Line line = outline().at((*this)[0].offset).forHelper;
  const bool needsCxxLinkage = containsAny(lines, {"#include", "template"});
  if (line.scope == Scope::Inner || (line.scope == Scope::ExternC && needsCxxLinkage)) return giveUp();
  return edit(line.offset, line.offset, fmt("\n{0}\n", lines));
}

Editor& Editor::addInclude(StringRef header) {
  const Outline::Stretch& stretch = outline().at((*this)[0].offset);
  const Outline::Line line = stretch.forInclude;
  if (line.scope != Scope::File) return giveUp();
  std::string lines = fmt("#include <{0}>\n", header);
  // The arms that open between that line and the location are repeated around it.
  for (auto arm = stretch.arm; arm && file().directives[*arm].begin >= line.offset; arm = outline().armAround(*arm)) {
    const std::vector<const Directive*> tests = outline().armsUpTo(*arm);
    const auto isFit = [&](const Directive* test) {
      return !test->hasCondition() || governs(*context_, file(), *test, header);
    };
    if (!llvm::all_of(tests, isFit)) continue;
    std::string opening;
    for (const Directive* test : tests) opening += file().text.substr(test->begin, test->end - test->begin) + "\n";
    lines = fmt("{0}{1}#endif\n", opening, lines);
  }
  return edit(line.offset, line.offset, std::move(lines));
}

std::optional<Fix> Editor::finish(StringRef safeBecause) {
  if (hasGivenUp_) return std::nullopt;
  const auto isForeign = [&](const OwnMacro& macro) {
    return macro.isRead && !StringRef(helpers_).contains(macro.text());
  };
  const bool isRedefined = llvm::any_of(newWords_, [&](StringRef word) {
    return context_->command.definesMacro(word) || llvm::any_of(ownMacrosNamed(*context_, word), isForeign);
  });
  return Fix{std::move(edits_), isRedefined ? "" : safeBecause.str()};
}

std::string unhidden(const AstContext& context, StringRef name) {
  const bool mayBeHidden =
      context.command.language != Language::C && context.usage.declaredIdentifiers.contains(name.split("::").first);
  return mayBeHidden ? "::" + name.str() : name.str();
}

std::optional<Fix> includeHeader(const AstContext& context, SourceLocation location, StringRef header) {
  auto editor = Editor::at(context, location);
  if (!editor) return std::nullopt;
  return editor->addInclude(header).finish("other toolchains read this header here already");
}

std::optional<Fix> replaceToken(const AstContext& context, SourceLocation location, StringRef text,
                                StringRef safeBecause) {
  auto editor = Editor::at(context, location);
  return editor ? editor->replace(0, 0, text).finish(safeBecause) : std::nullopt;
}

std::optional<Fix> insertBefore(const AstContext& context, SourceLocation location, StringRef text,
                                StringRef safeBecause) {
  auto editor = Editor::at(context, location);
  return editor ? editor->insertBefore(0, text).finish(safeBecause) : std::nullopt;
}

void dropDisputedFixes(AstContext& context) {
  const clang::SourceManager& sources = context.unit.sources();
  std::map<SourceLocation, std::vector<size_t>> bySpelling;
  for (const auto& [index, location] : context.macroReports) {
    if (context.proposals[index].finding.fix) bySpelling[sources.getSpellingLoc(location)].push_back(index);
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
    const std::optional<Fix> first = context.proposals[indices.front()].finding.fix;
    const bool onlyAdds = llvm::all_of(
        first->edits, [](const Edit& edit) { return edit.length == 0 && StringRef(edit.text).ends_with("\n"); });
    if (onlyAdds || (unreported[spelling].empty() && llvm::all_of(indices, [&](size_t index) {
                       return context.proposals[index].finding.fix == first;
                     })))
      continue;
    for (const size_t index : indices) context.proposals[index].finding.fix.reset();
  }
}

}  // namespace cuvet
