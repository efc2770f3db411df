// A retirement keeps the tokens, apart from the replacement that was asked for, if four things hold. Only the
// definitions that go can define the macro. NEW can stand for each of them (meanings.h). At each use the macro is
// defined, and is replaced before anything reads its spelling. And the edited text is the old one with NEW at those
// uses, token for token.

#include "jobs/prune/retirement_proof.h"

#include "facts/family.h"
#include "jobs/prune/spelling.h"
#include "jobs/prune/version_macros.h"

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;

/// Whether the tokens would end or split a macro's argument.
bool splitsArguments(ArrayRef<Token> tokens) {
  int depth = 0;
  for (const Token& token : tokens) {
    depth += static_cast<int>(token.is("(")) - static_cast<int>(token.is(")"));
    if (depth < 0 || (depth == 0 && token.is(","))) return true;
  }
  return depth != 0;
}

/// Whether `tokens[position]` is the operand of `defined`, #ifdef or their kin.
bool isTested(ArrayRef<Token> tokens, size_t position, const Directive* directive) {
  if (directive == nullptr) return false;
  if (directive->hasCondition() && directive->keyword.ends_with("def")) return true;
  return tokens[position - 1].is("defined") || (tokens[position - 1].is("(") && tokens[position - 2].is("defined"));
}

class Prover {
 public:
  Prover(Tree& tree, const Retirement& macro, const RetirementPlan& plan, Meanings& meanings)
      : tree_(tree), macro_(macro), plan_(plan), meanings_(meanings), replacement_(lex(macro.replacement)) {}

  std::optional<Doubt> run(SourceFiles& edited) {
    if (auto doubt = checkOutsiders()) return doubt;
    if (auto doubt = checkLibraries()) return doubt;
    if (auto doubt = meanings_.compare()) return doubt;
    if (auto doubt = checkHiddenUses()) return doubt;
    for (const RetiredFile& file : plan_.files) {
      if (auto doubt = checkUses(file)) return doubt;
      if (auto doubt = compareTokens(file, llvm::cantFail(edited.get(file.file->source.path)))) return doubt;
    }
    return std::nullopt;
  }

 private:
  const std::vector<Site>& bindings() { return tree_.bindings(macro_.name); }

  std::optional<Doubt> checkOutsiders() {
    const Inventory& inventory = tree_.inventory;
    if (const StringRef script = inventory.build.whereMentioned(macro_.name); !script.empty())
      return Doubt{{script.str()}, "names it, so a build may set or use it"};
    if (!plan_.unreadable.empty()) {
      const std::string& path = plan_.unreadable.front();
      return Doubt{{path}, fmt("has the name and cannot be read ({0})", tree_.problems.at(path))};
    }
    if (bindings().empty()) return std::nullopt;
    if (!inventory.unreadable.empty()) {
      const auto& [path, problem] = *inventory.unreadable.begin();
      return Doubt{{path}, fmt("may use it ({0})", problem)};
    }
    if (!inventory.brokenLinks.empty())
      return Doubt{{inventory.brokenLinks.front()}, "may use it, and is a broken link"};
    if (tree_.isBoundUnseen(macro_.name))
      return Doubt::at(bindings().front(), "defines it, and so may a `pop_macro` or code in a string");
    return std::nullopt;
  }

  /// Headers from outside the project may define the macro, or take it for a switch.
  std::optional<Doubt> checkLibraries() {
    const StringRef name = macro_.name;
    if (bindings().empty()) return std::nullopt;
    const bool isUsed = llvm::any_of(plan_.files, [](const RetiredFile& file) { return !file.uses.empty(); });
    const bool isSwitch = isOneOf(name, {"NDEBUG", "NOMINMAX", "WIN32_LEAN_AND_MEAN", "UNICODE"}) ||
                          llvm::is_contained(optInMacros(), name);
    const bool isTheirs = isReservedName(name) && (!isUsed || tree_.isOverridable(name));
    if (isSwitch || isTheirs || isLibraryMacro(name))
      return Doubt::at(bindings().front(), "defines a name that the toolchain's headers may define or test");
    if (isUsed) return std::nullopt;
    for (const Site site : bindings()) {
      const std::vector<unsigned>& includes = site.file->includes;
      const auto next = llvm::lower_bound(includes, site.index);
      const auto isForeign = [&](unsigned include) { return tree_.candidates({site.file, include}).empty(); };
      if (const auto found = std::find_if(next, includes.end(), isForeign); found != includes.end())
        return Doubt::at({site.file, *found},
                         "includes a header that may test it, since the project itself never uses it");
    }
    return std::nullopt;
  }

  /// Uses that are no token of their own.
  std::optional<Doubt> checkHiddenUses() {
    SourceSet companions;
    bool isReadByNvrtc = false;
    for (const unsigned binder : tree_.inventory.binders(macro_.name)) {
      companions |= tree_.inventory.companionsOf(binder);
      isReadByNvrtc |= tree_.readers.nvrtc.contains(binder);
    }
    if (const auto paste = findPasteOf(tree_, companions, macro_.name))
      return Doubt::at(*paste, "may paste its name together");
    for (const RetiredFile& file : plan_.files) {
      const bool holdsCode = isReadByNvrtc && usesNvrtc(file.file->source.text);
      for (const auto [index, token] : llvm::enumerate(file.tokens)) {
        if (token.kind != Token::Kind::Literal || !containsWord(token.text, macro_.name)) continue;
        if (holdsCode || (index >= 2 && file.tokens[index - 2].is("_Pragma")))
          return Doubt{file.file->source.locate(token), "has it in a string that is compiled"};
      }
    }
    return std::nullopt;
  }

  std::optional<Doubt> checkUses(const RetiredFile& retired) {
    const Outline& file = *retired.file;
    Calls inCode(tree_, file);
    std::optional<Calls> inDirective;
    unsigned seen = 0;
    auto use = retired.uses.begin();
    for (size_t index = 0; use != retired.uses.end(); ++index) {
      const Token& token = retired.tokens[index];
      if (seen < file.size() && file[seen].begin <= token.offset) {
        const std::optional<Macro>& macro = file[seen++].macro;
        inDirective.emplace(tree_, file, macro ? &*macro : nullptr);
      }
      const Directive* directive = seen > 0 && token.offset < file[seen - 1].end ? &file[seen - 1] : nullptr;
      const bool isHead = directive != nullptr && directive->macro &&
                          (directive->macro->body.empty() || token.offset < directive->macro->body.front().offset);
      Calls& calls = directive != nullptr ? *inDirective : inCode;
      if (use->token == index) {
        if (auto reason = checkUse(retired.tokens, *use, calls)) return Doubt{file.source.locate(token), *reason};
        ++use;
      }
      if (!isHead) calls.pass(token);
    }
    return std::nullopt;
  }

  std::optional<std::string> checkUse(ArrayRef<Token> tokens, const MacroUse& use, const Calls& calls) {
    const StringRef previous = use.token > 0 ? tokens[use.token - 1].text : "";
    const StringRef next = use.token + 1 < tokens.size() ? tokens[use.token + 1].text : "";
    const Directive* directive = use.directive;
    const bool isInBody = directive != nullptr && directive->macro;
    if (isTested(tokens, use.token, directive)) {
      const bool isRenamed = use.presence == Presence::Defined && meanings_.isDefinedAtEveryUse(macro_.replacement);
      return isRenamed ? std::nullopt : std::optional("tests it; settle that condition first");
    }
    if (use.presence != Presence::Defined) return "has the name where the macro is not shown to be defined";
    if (directive != nullptr && directive->kind == Kind::Pragma) return "has it in a #pragma, which may not replace it";
    if (previous == "##" || next == "##") return "pastes it";
    if (isInBody && (meanings_.reliesOn(directive->macro->name) || mentions(directive->macro->name)))
      return "defines NEW in terms of it";
    if (isInBody && llvm::any_of(directive->macro->parameters, [&](StringRef name) { return mentions(name); }))
      return "has a parameter with a name that is in NEW";
    if (meanings_.takesArguments && next != "(") return "has it without arguments";
    if (const auto speller = calls.speller(replacement_.empty()))
      return fmt("gives it to `{0}`, which may paste or stringify it", *speller);
    if (splitsArguments(replacement_) && calls.isInMacro())
      return "has it in a macro's argument, which NEW would split";
    const StringRef first = replacement_.empty() ? next : replacement_.front().text;
    if (first == "(" && isFunctionLike(previous)) return fmt("has it after `{0}`, which would become a call", previous);
    if ((use.isSetApart || meanings_.movesSpaces) && (isInBody || calls.isInMacro()))
      return "has it where it may become a string, in which NEW would be spaced otherwise";
    return std::nullopt;
  }

  bool mentions(StringRef name) const {
    return llvm::any_of(replacement_, [&](const Token& token) { return token.is(name); });
  }

  bool isFunctionLike(StringRef name) {
    return llvm::any_of(tree_.bindings(name),
                        [](Site site) { return site.directive().macro && site.directive().macro->isFunction; });
  }

  std::optional<Doubt> compareTokens(const RetiredFile& retired, const SourceFile& edited) {
    const Outline& file = *retired.file;
    const std::vector<Token> after = lex(edited.text);
    ArrayRef<Token> rest = after;
    auto use = retired.uses.begin();
    for (const auto [index, token] : llvm::enumerate(retired.tokens)) {
      const unsigned above = file.source.directivesBefore(token.offset);
      if (above > 0 && token.offset < file[above - 1].end && retired.gone[above - 1]) continue;
      ArrayRef<Token> wanted = token;
      if (use != retired.uses.end() && use->token == index) {
        wanted = replacement_;
        ++use;
      }
      if (!haveSameText(rest.take_front(wanted.size()), wanted))
        return Doubt{file.source.locate(token), "would be read as other tokens"};
      rest = rest.drop_front(wanted.size());
    }
    if (rest.empty() && std::cmp_equal(edited.directives.size(), llvm::count(retired.gone, false))) return std::nullopt;
    return Doubt{{file.source.path}, "would be read as other tokens"};
  }

  Tree& tree_;
  const Retirement& macro_;
  const RetirementPlan& plan_;
  Meanings& meanings_;
  std::vector<Token> replacement_;
};

}  // namespace

std::optional<Doubt> findDoubt(Tree& tree, const Retirement& macro, const RetirementPlan& plan, Meanings& meanings,
                               SourceFiles& edited) {
  return Prover(tree, macro, plan, meanings).run(edited);
}

}  // namespace cuvet::prune
