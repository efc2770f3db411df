#include "compile/corroboration.h"

#include <re2/re2.h>

#include "support/files.h"

namespace cuvet {
namespace {

/// Compilers differ on which line of a long statement they blame.
constexpr unsigned kLineSlack = 3;

bool hasWord(StringRef text, StringRef word) {
  return RE2::PartialMatch(text.str(),
                           RE2(fmt(R"((^|[^[:alpha:]]){0}($|[^[:alnum:]]))", RE2::QuoteMeta(word.str())), RE2::Latin1));
}

/// The name that an error says is not there, without its scope.
std::optional<std::string> absentNameIn(StringRef message) {
  for (const char* pattern : {R"re(identifier ["'](\w+)["'])re", R"re(has no member (?:named )?["'](\w+)["'])re",
                              R"re(no (?:member|type|template) named '(\w+)')re", R"re(unknown type name '(\w+)')re",
                              R"re('(\w+)' (?:was not declared|is not a member|does not name))re"}) {
    if (auto name = firstMatch(message, pattern)) return name;
  }
  return std::nullopt;
}

class Comparison {
 public:
  Comparison(const Finding& finding, SourceFiles& files) : finding_(finding), files_(files) {
    static const RE2 kName(R"(`(?:\w+::)*([^`(]+)[^`]*`)", RE2::Latin1);
    re2::StringPiece rest(finding.message);
    for (std::string name; RE2::FindAndConsume(&rest, kName, &name);) names_.push_back(name);
  }

  /// `hasSameRule` tells whether `explain` gives the error the finding's rule.
  bool matches(const Cell::Cause& error, bool hasSameRule) const {
    if (finding_.location.line == 0) return matchesFlag(error, hasSameRule);
    // nvcc's driver and ptxas name no line.
    if (error.place.file.empty()) {
      const bool quotesName = StringRef(error.message).contains('\'');
      return hasSameRule && (isNamedIn(error.message) || names_.empty() || !quotesName);
    }
    if (isAboutAnotherName(error)) return false;
    return isAt(error, finding_.location) || llvm::any_of(finding_.notes, [&](const Note& note) {
             return note.text != "included from" && isAt(error, note.location);
           });
  }

 private:
  bool isNamedIn(StringRef message) const {
    return llvm::any_of(names_, [&](StringRef name) { return message.contains(name); });
  }

  bool matchesFlag(const Cell::Cause& error, bool hasSameRule) const {
    const std::optional<FlagFault>& flag = finding_.flag;
    if (!error.place.file.empty() || !flag || flag->isMissing()) return hasSameRule;
    const StringRef word = StringRef(flag->words.front()).ltrim('-');
    return word.empty() ? hasSameRule : hasWord(error.message, word);
  }

  const SourceFile* sourceOf(const Location& location) const {
    auto source = files_.get(location.file);
    if (source) return &*source;
    llvm::consumeError(source.takeError());
    return nullptr;
  }

  /// Whether the compiler missed some other name on that line, which has nothing to do with the finding.
  bool isAboutAnotherName(const Cell::Cause& error) const {
    const auto name = absentNameIn(error.message);
    const Location& location = finding_.location;
    const SourceFile* source = sourceOf(location);
    if (!name || source == nullptr || hasWord(finding_.message, *name)) return false;
    const StringRef faulty = source->line(location.line).substr(location.column - 1, location.length);
    return !hasWord(faulty, *name) && error.place.file == displayPath(location.file) &&
           hasWord(source->line(error.place.line), *name);
  }

  bool isAt(const Cell::Cause& error, const Location& location) const {
    return llvm::any_of(std::array{&error.place, &error.origin}, [&](const LogPlace* place) {
      if (place->file != displayPath(location.file) || place->line == 0) return false;
      const auto [first, last] = std::minmax(place->line, location.line);
      return last - first <= kLineSlack && isOneStatement(location, first, last);
    });
  }

  /// Whether the two lines belong to one statement: no `;`, brace or directive lies between them.
  bool isOneStatement(const Location& location, unsigned first, unsigned last) const {
    const SourceFile* source = sourceOf(location);
    if (source == nullptr) return first == last;
    for (unsigned number = first; number < last; ++number) {
      const StringRef code = source->line(number).split("//").first.trim();
      if (code.ends_with("\\")) continue;
      if (code.starts_with("#") || code.find_first_of(";{}") != StringRef::npos) return false;
    }
    return first == last || !source->line(last).ltrim().starts_with("#");
  }

  const Finding& finding_;
  SourceFiles& files_;
  /// What the finding's message has in backquotes.
  Strings names_;
};

}  // namespace

bool bearsOut(const Cell& cell, const Target& target, const Finding& finding, SourceFiles& files) {
  if (cell.result != Cell::Result::Fail) return false;
  const Comparison comparison(finding, files);
  const auto matchesByItself = [&](const Cell::Cause& error) { return comparison.matches(error, false); };
  if (llvm::any_of(cell.causes, matchesByItself)) return true;
  // `explain` gives each rule once, with the first error that shows it.
  const bool showsRule =
      llvm::any_of(causesInOutput(cell.log, target), [&](const Cause& cause) { return cause.rule == finding.rule; });
  return showsRule &&
         llvm::any_of(cell.causes, [&](const Cell::Cause& error) { return comparison.matches(error, true); });
}

}  // namespace cuvet
