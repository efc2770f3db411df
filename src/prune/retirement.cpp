#include "prune/retirement.h"

#include <llvm/ADT/Sequence.h>

#include "project/edits.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = Directive::Kind;

bool isIdentifier(const std::string& text) {
  const std::vector<Token> tokens = lex(text);
  return tokens.size() == 1 && tokens.front().isIdentifier();
}

const Retirement* retirementOf(ArrayRef<Retirement> macros, const Token& token) {
  const auto* found = llvm::find_if(macros, [&](const Retirement& macro) { return token.is(macro.name); });
  return found == macros.end() ? nullptr : found;
}

/// Which directives go: the definitions, and then each conditional that held nothing else.
std::vector<bool> removeDefinitions(ArrayRef<Retirement> macros, const Outline& file, Cuts& cuts) {
  std::vector<bool> gone(file.size());
  std::vector<unsigned> opened;
  for (unsigned index = 0; index < file.size(); ++index) {
    const Directive& directive = file[index];
    if (directive.kind == Kind::If) opened.push_back(index);
    if ((directive.kind == Kind::Define || directive.kind == Kind::Undef) && !directive.tokens.empty() &&
        retirementOf(macros, directive.tokens.front()) != nullptr) {
      gone[index] = true;
      cuts.removeLines(index, index);
      if (directive.macro) cuts.removeCommentAbove(index, index, /*bodyStays=*/false);
    }
    if (directive.kind != Kind::Endif) continue;
    const unsigned first = opened.back();
    opened.pop_back();
    const auto inside = llvm::seq(first, index);
    const bool isEmptied =
        llvm::any_of(inside, [&](unsigned one) { return gone[one]; }) && llvm::all_of(inside, [&](unsigned one) {
          return !file[one].codeFollows && (gone[one] || (file[one].opensArm() && file.source.endifOf(one) == index));
        });
    if (!isEmptied) continue;
    std::fill(gone.begin() + first, gone.begin() + index + 1, true);
    cuts.removeLines(first, index);
    cuts.removeCommentAbove(first, index, /*bodyStays=*/false);
  }
  return gone;
}

}  // namespace

Expected<Retirement> Retirement::parse(StringRef text) {
  const auto [name, replacement] = text.split('=');
  Retirement macro{name.trim().str(), replacement.trim().str()};
  if (!text.contains('=') || !isIdentifier(macro.name) || containsAny(replacement, {"\n", "\r", "//", "/*"}))
    return failure(
        "--retire takes OLD=NEW, where OLD is a macro's name and NEW is one line of code or nothing; not '{0}'", text);
  if (llvm::any_of(lex(macro.replacement), [&](const Token& token) { return token.is(macro.name); }))
    return failure("--retire {0}: NEW must not mention OLD", text);
  return macro;
}

Expected<std::vector<PruneNote>> retireMacros(ArrayRef<Retirement> macros, const Outline& file, Cuts& cuts) {
  const SourceFile& source = file.source;
  const std::vector<bool> gone = removeDefinitions(macros, file, cuts);
  const std::vector<Token> tokens = lex(source.text);
  std::vector<PruneNote> notes;
  for (const auto [position, token] : llvm::enumerate(tokens)) {
    const Retirement* macro = retirementOf(macros, token);
    if (macro == nullptr) continue;
    const unsigned after = source.directivesBefore(token.offset);
    const Directive* directive = after > 0 && token.offset < file[after - 1].end ? &file[after - 1] : nullptr;
    const auto refusal = [&](const char* why) {
      return failure("cannot retire {0}: {1}:{2} {3}", macro->name, displayPath(source.path), source.locate(token).line,
                     why);
    };
    if (directive != nullptr && directive->macro && gone[after - 1] && directive->macro->name == macro->name) {
      if (directive->macro->isFunction && !isIdentifier(macro->replacement))
        return refusal("gives it parameters, so NEW must be a name");
      notes.push_back({source.locate(token), "retired", fmt("the definition of `{0}` goes", macro->name)});
    }
    if (directive != nullptr && gone[after - 1]) continue;
    if (directive != nullptr && directive->macro && directive->macro->name == macro->replacement)
      return refusal("defines NEW in terms of it");
    const bool isTested = directive != nullptr && directive->hasCondition() &&
                          (directive->keyword.ends_with("def") || tokens[position - 1].is("defined") ||
                           tokens[position - 2].is("defined"));
    if (directive != nullptr && directive->hasCondition() &&
        (macro->replacement.empty() || (isTested && !isIdentifier(macro->replacement))))
      return refusal("tests it; settle that condition first");
    const unsigned spaces =
        macro->replacement.empty() && (token.followsSpace || token.startsLine)
            ? StringRef(source.text).substr(token.end).take_while([](char c) { return c == ' '; }).size()
            : 0;
    cuts.replace(token.offset, token.end + spaces, macro->replacement);
    notes.push_back({source.locate(token), "retired",
                     macro->replacement.empty() ? fmt("`{0}` goes", macro->name)
                                                : fmt("`{0}` becomes `{1}`", macro->name, macro->replacement)});
  }
  return notes;
}

std::vector<Retirement> findTrivialMacros(Tree& tree, const Outline& file, ArrayRef<Edit> edits) {
  const auto edited =
      llvm::expectedToOptional(SourceFile::fromText(file.source.path, applyEdits(file.source.text, edits)));
  if (!edited) return {};
  const Outline after(**edited);
  const auto isUnconditional = [](const Outline& outline, unsigned index) {
    return outline.parent[index] == Outline::kNone || outline.isIncludeGuard(outline.parent[index]);
  };
  std::vector<Retirement> trivial;
  for (const auto [index, directive] : llvm::enumerate(after.source.directives)) {
    const std::optional<Macro>& macro = directive.macro;
    if (!macro || macro->isFunction || macro->body.size() > 1 || !isUnconditional(after, index) ||
        tree.buildMentions(macro->name))
      continue;
    const auto binds = [&](const Directive& other) {
      return !other.tokens.empty() && other.tokens.front().is(macro->name) && !other.opensArm();
    };
    const bool wasWorkaround = llvm::all_of(tree.bindings(macro->name), [&](Site site) {
      return site.file == &file && !isUnconditional(file, site.index);
    });
    if (wasWorkaround && llvm::count_if(after.source.directives, binds) == 1)
      trivial.push_back({macro->name.str(), macro->body.empty() ? "" : macro->body.front().text.str()});
  }
  return trivial;
}

}  // namespace cuvet
