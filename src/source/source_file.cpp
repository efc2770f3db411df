#include "source/source_file.h"

#include <llvm/Support/FileSystem.h>

#include "source/language.h"
#include "support/encoding.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = Directive::Kind;

/// The macro that a condition of the form `!defined(NAME)` tests.
StringRef negatedMacro(const Directive& directive) {
  std::vector<Token> tokens = directive.condition();
  llvm::erase_if(tokens, [](const Token& token) { return token.is("(") || token.is(")"); });
  return tokens.size() == 3 && tokens[0].is("!") && tokens[1].is("defined") ? tokens[2].text : "";
}

}  // namespace

Expected<std::unique_ptr<SourceFile>> SourceFile::read(const std::string& path) {
  if (uint64_t size = 0; !llvm::sys::fs::file_size(path, size) && size > kSizeLimit) {
    return failure("{0} is larger than the limit of {1} MB", displayPath(path), kSizeLimit >> 20);
  }
  auto text = readText(path);
  if (!text) return text.takeError();
  if (looksBinary(*text)) return failure("{0} {1}", displayPath(path), kNotText);
  return fromText(path, std::move(*text));
}

Expected<std::unique_ptr<SourceFile>> SourceFile::fromText(std::string path, std::string text) {
  auto file = std::make_unique<SourceFile>();
  file->path = std::move(path);
  file->text = std::move(text);
  file->contentDigest = digest(file->text);
  file->lineStarts_ = {0};
  for (const auto [offset, c] : llvm::enumerate(file->text)) {
    if (c == '\n' || (c == '\r' && file->text[offset + 1] != '\n')) file->lineStarts_.push_back(offset + 1);
  }
  // In a build script, `#` starts a comment.
  if (isBuildFile(file->path) && !languageOf(file->path) && !isHeaderFile(file->path)) return file;
  if (Error error = file->scan()) return error;
  return file;
}

Error SourceFile::scan() {
  DirectiveScanner scanner;
  forEachToken(text, /*withComments=*/false, [&](const Token& token) {
    const bool isCode = !scanner.feed(token);
    if (isCode && token.isIdentifier()) identifiers.insert(token.text);
  });
  const bool codeComesFirst = scanner.codeComesFirst();
  directives = std::move(scanner).finish();
  if (Error error = linkArms()) return error;
  if (!codeComesFirst && directives.size() > 2 && !directives.back().codeFollows && directives[0].kind == Kind::If &&
      directives[0].next + 1 == directives.size()) {
    const auto& macro = directives[1].macro;
    if (macro && macro->name == negatedMacro(directives[0])) guard = macro->name;
  }
  return Error::success();
}

Error SourceFile::linkArms() {
  const auto malformed = [&](const Directive& directive, const char* problem) {
    return failure("{0}:{1}: #{2} {3}", displayPath(path), locate(directive).line, directive.keyword, problem);
  };
  std::vector<Directive*> open;
  for (auto [index, directive] : llvm::enumerate(directives)) {
    if (directive.kind == Kind::Elif || directive.kind == Kind::Else || directive.kind == Kind::Endif) {
      if (open.empty()) return malformed(directive, "has no #if");
      if (open.back()->kind == Kind::Else && directive.kind != Kind::Endif)
        return malformed(directive, "follows #else");
      open.back()->next = index;
      open.pop_back();
    }
    if (directive.opensArm()) open.push_back(&directive);
  }
  if (!open.empty()) return malformed(*open.back(), "has no #endif");
  return Error::success();
}

Location SourceFile::locate(unsigned offset, unsigned length) const {
  const auto number = static_cast<unsigned>(llvm::upper_bound(lineStarts_, offset) - lineStarts_.begin());
  return {path, number, offset - lineStarts_[number - 1] + 1, length};
}

unsigned SourceFile::lineStart(unsigned number) const {
  return number <= lineStarts_.size() ? lineStarts_[number - 1] : text.size();
}

StringRef SourceFile::line(unsigned number) const {
  return StringRef(text).slice(lineStart(number), lineStart(number + 1)).rtrim("\r\n");
}

unsigned SourceFile::directivesBefore(unsigned offset) const {
  return llvm::partition_point(directives, [&](const Directive& directive) { return directive.begin <= offset; }) -
         directives.begin();
}

unsigned SourceFile::endifOf(unsigned arm) const {
  while (directives[arm].kind != Kind::Endif) arm = directives[arm].next;
  return arm;
}

const std::string& SourceFiles::resolve(StringRef path) {
  const auto [entry, isNew] = realPaths_.try_emplace(path);
  if (isNew) entry->second = realPath(path);
  return entry->second;
}

Expected<const SourceFile&> SourceFiles::get(StringRef path) {
  const std::string& real = resolve(path);
  if (const auto known = files_.find(real); known != files_.end()) return *known->second;
  auto fresh = SourceFile::read(real);
  if (!fresh) return fresh.takeError();
  files_[real] = std::move(*fresh);
  return *files_[real];
}

std::string SourceFiles::lineAt(const Location& location) {
  if (location.line == 0) return "";
  auto file = get(location.file);
  if (file) return file->line(location.line).str();
  llvm::consumeError(file.takeError());
  return "";
}

Error SourceFiles::overlay(StringRef path, std::string text) {
  const std::string& real = resolve(path);
  auto file = SourceFile::fromText(real, std::move(text));
  if (!file) return file.takeError();
  files_[real] = std::move(*file);
  return Error::success();
}

void SourceFiles::forget(StringRef folder) {
  for (auto entry = files_.begin(); entry != files_.end();) {
    if (const auto current = entry++; isWithin(current->first(), folder)) files_.erase(current);
  }
}

bool SourceFiles::exists(StringRef path) {
  const auto [entry, isNew] = existence_.try_emplace(path);
  if (isNew) entry->second = isFile(path);
  return entry->second;
}

}  // namespace cuvet
