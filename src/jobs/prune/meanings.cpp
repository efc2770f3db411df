#include "jobs/prune/meanings.h"

#include "jobs/prune/spelling.h"
#include "jobs/prune/version_macros.h"

namespace cuvet::prune {
namespace {

bool haveSameSpaces(ArrayRef<Token> a, ArrayRef<Token> b) {
  return a.empty() || llvm::equal(a.drop_front(), b.drop_front(),
                                  [](const Token& x, const Token& y) { return x.followsSpace == y.followsSpace; });
}

const Macro& macroAt(Site definition) { return definition.directive().macro.value(); }

Doubt withBody(Site definition, StringRef rest) {
  const std::vector<Token>& body = macroAt(definition).body;
  if (body.empty()) return Doubt::at(definition, fmt("defines it as nothing{0}", rest));
  const StringRef text = StringRef(definition.file->source.text).slice(body.front().offset, body.back().end);
  return Doubt::at(definition, fmt("defines it as `{0}`{1}", text, rest));
}

Support narrowedTo(Support support, Version release) {
  support.cuda = {{release.major, release.major, release.minor, release.minor}};
  return support;
}

}  // namespace

bool haveSameText(ArrayRef<Token> a, ArrayRef<Token> b) {
  return llvm::equal(a, b, [](const Token& x, const Token& y) { return x.is(y.text); });
}

/// Replaces only what is the same at every use. Any other name stays as it is on both sides of a comparison.
class Meanings::SteadyScope : public MacroScope {
 public:
  SteadyScope(Meanings& meanings, const Macro& old) : meanings_(meanings), old_(old) {}

  MacroState lookup(StringRef name) override {
    if (name == old_.name) return {Truth::True, &old_};
    // An argument that is a macro tells a parameter that is replaced from one that is taken as it is spelt.
    if (name.consume_front("$argument")) return {Truth::True, Macro::fromText(fmt("$argument{0} $value{0}", name))};
    const Macro* macro = meanings_.steadyDefinition(name);
    return macro != nullptr ? MacroState{Truth::True, macro} : MacroState();
  }

 private:
  Meanings& meanings_;
  const Macro& old_;
};

Meanings::Meanings(Tree& tree, const Support& support, Awareness awareness, const Retirement& macro,
                   const RetirementPlan& plan)
    : tree_(tree),
      support_(support),
      awareness_(awareness),
      macro_(macro),
      plan_(plan),
      replacement_(lex(macro.replacement)) {}

std::optional<Doubt> Meanings::compare() {
  std::vector<Site> live;
  for (const Site site : tree_.bindings(macro_.name)) {
    if (site.directive().macro && isReached(site, support_)) live.push_back(site);
  }
  for (const Site site : live) {
    const bool isSame = isNew(macroAt(site));
    if (auto doubt = checkArguments(site, isSame)) return doubt;
    if (isSame) continue;
    if (auto doubt = checkOverride(site, live)) return doubt;
    overridden.push_back(withBody(site, ""));
  }
  return overridden.empty() ? std::nullopt : checkMacrosInNew();
}

bool Meanings::isDefinedAtEveryUse(StringRef name) {
  const auto [entry, isFirst] = definedAtUses_.try_emplace(name);
  if (!isFirst) return entry->second;
  if (tree_.bindings(name).empty() || tree_.isBoundUnseen(name)) return false;
  MacroPresence presence(tree_, support_, awareness_, name);
  const auto isDefined = [&](const MacroUse& use) { return presence.at(use.place) == Presence::Defined; };
  const auto isDefinedIn = [&](const RetiredFile& file) { return llvm::all_of(file.uses, isDefined); };
  entry->second = !presence.isEverUndefined() && llvm::all_of(plan_.files, isDefinedIn);
  return entry->second;
}

/// Whether one world may reach all of them.
bool Meanings::isReached(ArrayRef<Site> sites, const Support& support) {
  Awareness awareness = awareness_;
  for (const Site site : sites) awareness.learnFromArmsAround(site);
  World world(tree_, support, awareness, sites.front());
  return !world.always([&] { return !llvm::all_of(sites, [&](Site site) { return world.reaches(site); }); });
}

bool Meanings::isPickedByRelease(Site definition) {
  Version oldest = support_.cuda.front().first();
  Version newest = support_.cuda.front().last();
  for (const VersionSpan& span : support_.cuda) {
    oldest = std::min(oldest, span.first());
    newest = std::max(newest, span.last());
  }
  // With no floor, to retire a workaround is how the user says which releases are dropped.
  if (oldest.major == 0) return false;
  return !isReached(definition, narrowedTo(support_, oldest)) || !isReached(definition, narrowedTo(support_, newest));
}

bool Meanings::isPickedByCompiler(Site definition) const {
  const Outline& file = *definition.file;
  const auto testsOption = [&](ArrayRef<Token> tokens) {
    for (size_t index = 0; index < tokens.size(); ++index) {
      const StringRef word = tokens[index].text;
      if (!tokens[index].isIdentifier() || isOneOf(word, {"defined", "and", "or", "not", macro_.name})) continue;
      if (!isReservedName(word) && !tree_.isVersioned(word)) return true;
      // The operand of `__has_attribute` and its kin is no macro.
      if (index + 1 < tokens.size() && tokens[index + 1].is("(")) index = closingBracket(tokens, index + 1);
    }
    return false;
  };
  for (unsigned outer = file.parent[definition.index]; outer != Outline::kNone; outer = file.parent[outer]) {
    for (unsigned arm = outer; arm != Outline::kNone && !file.isIncludeGuard(arm); arm = file.previous[arm]) {
      if (file[arm].hasCondition() && testsOption(file[arm].tokens)) return false;
    }
  }
  return true;
}

const Macro* Meanings::steadyDefinition(StringRef name) {
  const std::vector<Site>& sites = tree_.bindings(name);
  if (sites.size() != 1 || !sites.front().directive().macro || tree_.inventory.build.mentions(name)) return nullptr;
  return isDefinedAtEveryUse(name) ? &macroAt(sites.front()) : nullptr;
}

bool Meanings::isNew(const Macro& macro) {
  if (!macro.isFunction && haveSameText(macro.body, replacement_)) {
    movesSpaces |= !haveSameSpaces(macro.body, replacement_);
    return true;
  }
  Strings names;
  for (size_t index = 0; index < macro.parameters.size() + static_cast<size_t>(macro.isVariadic); ++index)
    names.push_back(fmt("$argument{0}", index));
  const std::string arguments = macro.isFunction ? "(" + llvm::join(names, ", ") + ")" : "";
  SteadyScope scope(*this, macro);
  const std::vector<Token> before = expand(lex(intern(macro_.name + arguments)), scope);
  const std::vector<Token> after = expand(lex(intern(macro_.replacement + arguments)), scope);
  const auto isUnknown = [](const Token& token) { return token.kind == Token::Kind::Unknown; };
  if (!haveSameText(before, after) || llvm::any_of(before, isUnknown)) return false;
  movesSpaces |= !macro.isFunction && !haveSameSpaces(before, after);
  return true;
}

std::optional<Doubt> Meanings::checkArguments(Site definition, bool isSame) {
  const Macro& macro = macroAt(definition);
  if (!macro.isFunction) return std::nullopt;
  takesArguments = true;
  if (replacement_.size() != 1 || !replacement_.front().isIdentifier())
    return Doubt::at(definition, "gives it parameters, so NEW must be a name");
  const StringRef name = macro_.replacement;
  const bool isProven = isSame && steadyDefinition(name) != nullptr;
  if (!isProven && maySpellArguments(tree_, *definition.file, name))
    return Doubt::at(definition, "gives it parameters, and NEW may paste or stringify its arguments");
  if (isSame) return std::nullopt;
  if (llvm::any_of(macro.body, [&](const Token& token) { return isOneOf(token.text, {name, "#", "##"}); }))
    return withBody(definition, ", which does more than hand its arguments to NEW");
  return std::nullopt;
}

std::optional<Doubt> Meanings::checkOverride(Site definition, ArrayRef<Site> live) {
  const ArrayRef<Token> body = macroAt(definition).body;
  const bool lacksBrackets = replacement_.size() > 1 && body.size() == replacement_.size() + 2 &&
                             body.front().is("(") && haveSameText(body.drop_front().drop_back(), replacement_);
  if (lacksBrackets) return withBody(definition, ", and NEW lacks the parentheses");
  const auto isAlike = [&](Site other) {
    return haveSameText(other.directive().tokens, definition.directive().tokens);
  };
  if (llvm::all_of(live, isAlike)) return std::nullopt;
  if (isPickedByRelease(definition)) return withBody(definition, " for some of the supported releases");
  const auto isAlternative = [&](Site other) {
    return isAlike(other) || (other.file == definition.file && !isReached({other, definition}, support_));
  };
  if (isPickedByCompiler(definition) && llvm::all_of(live, isAlternative)) return std::nullopt;
  return withBody(definition, ", which is neither NEW nor its only meaning");
}

std::optional<Doubt> Meanings::checkMacrosInNew() {
  for (const Token& token : replacement_) {
    const std::vector<Site>& sites = tree_.bindings(token.text);
    // Some file or other defines `inline` or `constexpr` for itself; a name in capitals is meant to be the macro.
    const bool isMeant = !sites.empty() && llvm::none_of(token.text, llvm::isLower);
    if (isMeant && !isDefinedAtEveryUse(token.text))
      return Doubt::at(sites.front(), fmt("defines `{0}`, which is not shown to be defined at every use", token.text));
  }
  return std::nullopt;
}

}  // namespace cuvet::prune
