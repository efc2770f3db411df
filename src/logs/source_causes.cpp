#include "facts/knowledge.h"
#include "logs/causes.h"

namespace cuvet {
namespace {

Cause likelyCause(StringRef rule, std::string summary) {
  const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(rule));
  return {entry.name, std::move(summary), entry.help, entry.targets};
}

bool asksAboutToolchain(const Directive& directive) {
  return llvm::any_of(directive.tokens, [](const Token& token) {
    return token.isIdentifier() && (token.text.starts_with("_") || token.text.ends_with("_VERSION"));
  });
}

/// Whether `offset` is in a conditional on the toolchain that ends before `use`.
bool isBehindGuard(const SourceFile& source, unsigned offset, unsigned use) {
  for (const auto [index, directive] : llvm::enumerate(source.directives)) {
    if (!directive.hasCondition() || offset < directive.end || !asksAboutToolchain(directive)) continue;
    const unsigned end = source.directives[source.endifOf(index)].begin;
    if (offset < end && end < use) return true;
  }
  return false;
}

/// Whether the head of a class, from `template` to the brace, names a template among its bases.
bool hasDependentBase(ArrayRef<Token> head) {
  const auto* colon = llvm::find_if(head, [](const Token& token) { return token.is(":"); });
  const auto isClassKey = [](const Token& token) { return isOneOf(token.text, {"struct", "class"}); };
  const bool isFunction = std::any_of(head.begin(), colon, [](const Token& token) { return token.is("("); });
  return !head.empty() && head.front().is("template") && !isFunction && std::any_of(head.begin(), colon, isClassKey) &&
         std::any_of(colon, head.end(), [](const Token& token) { return token.is("<"); });
}

/// Whether the tokens end inside such a class.
bool endsInClassWithDependentBase(ArrayRef<Token> tokens) {
  std::vector<bool> openBraces;
  size_t headStart = 0;
  for (const auto [index, token] : llvm::enumerate(tokens)) {
    if (token.is("{")) openBraces.push_back(hasDependentBase(tokens.slice(headStart, index - headStart)));
    if (token.is("}") && !openBraces.empty()) openBraces.pop_back();
    if (isOneOf(token.text, {"{", "}", ";"})) headStart = index + 1;
    if (token.is("template")) headStart = index;
  }
  return llvm::is_contained(openBraces, true);
}

}  // namespace

std::optional<Cause> causeFromSource(const SourceFile& source, unsigned line, StringRef name) {
  const std::vector<Token> tokens = lex(source.text);
  const auto use = llvm::find_if(
      tokens, [&](const Token& token) { return token.is(name) && token.offset >= source.lineStart(line); });
  if (use == tokens.end() || use->offset >= source.lineStart(line + 1)) return std::nullopt;
  const ArrayRef<Token> before = ArrayRef(tokens).take_front(use - tokens.begin());
  std::vector<Token> mentions;
  llvm::copy_if(before, std::back_inserter(mentions), [&](const Token& token) { return token.is(name); });
  // A typo appears for the first time where it is refused.
  if (mentions.empty()) return std::nullopt;
  const auto isGuarded = [&](const Token& token) { return isBehindGuard(source, token.offset, use->offset); };
  if (llvm::all_of(mentions, isGuarded))
    return likelyCause("declared-behind-guard", fmt("`{0}` is declared only under an #if on the toolchain", name));
  if (endsInClassWithDependentBase(before))
    return likelyCause("unqualified-dependent-member",
                       fmt("`{0}` is not looked for in a base that is a template", name));
  return std::nullopt;
}

}  // namespace cuvet
