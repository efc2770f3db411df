#include "jobs/prune/retirement.h"

#include <llvm/ADT/Sequence.h>
#include <re2/re2.h>

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;

bool isIdentifier(const std::string& text) {
  const std::vector<Token> tokens = lex(text);
  return tokens.size() == 1 && tokens.front().isIdentifier();
}

/// Which directives go: the definitions, and then each conditional that held nothing else.
std::vector<bool> removeDefinitions(StringRef name, const Outline& file, Cuts& cuts) {
  std::vector<bool> gone(file.size());
  std::vector<unsigned> opened;
  for (unsigned index = 0; index < file.size(); ++index) {
    const Directive& directive = file[index];
    if (directive.kind == Kind::If) opened.push_back(index);
    if ((directive.kind == Kind::Define || directive.kind == Kind::Undef) && !directive.tokens.empty() &&
        directive.tokens.front().is(name)) {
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

/// Whether a preprocessor would never take the name for a macro in this directive.
bool isInert(const Directive& directive, StringRef name) {
  if (directive.macro) return llvm::is_contained(directive.macro->parameters, name);
  if (directive.kind == Kind::Include) return HeaderName::parse(directive.tokens).has_value();
  return isOneOf(directive.keyword, {"error", "warning", "else", "endif"});
}

/// Whether the two, with nothing between them, would be read as other tokens.
bool wouldGlue(StringRef left, StringRef right) {
  const std::string joined = (left + right).str();
  const std::vector<Token> tokens = lex(joined);
  return tokens.size() != 2 || !tokens.front().is(left);
}

bool mayHaveName(const std::string& text, StringRef name) {
  static const RE2 kSplitWord(R"(\w(?:\\[ \t]*\r?\n)+\w)", RE2::Latin1);
  return containsWord(text, name) || RE2::PartialMatch(text, kSplitWord);
}

class FilePlanner {
 public:
  FilePlanner(const Outline& file, const Retirement& macro, MacroPresence& presence, RetirementPlan& plan)
      : file_(file),
        macro_(macro),
        presence_(presence),
        plan_(plan),
        replacement_(lex(macro.replacement)),
        cuts_(file) {}

  void run() {
    RetiredFile retired{&file_, lex(file_.source.text), removeDefinitions(macro_.name, file_, cuts_)};
    for (const auto [position, token] : llvm::enumerate(retired.tokens)) {
      if (!token.is(macro_.name)) continue;
      const unsigned above = file_.source.directivesBefore(token.offset);
      const Directive* directive = above > 0 && token.offset < file_[above - 1].end ? &file_[above - 1] : nullptr;
      if (directive != nullptr && retired.gone[above - 1]) {
        if (directive->macro && token.offset == directive->tokens.front().offset)
          note(token, fmt("the definition of `{0}` goes", macro_.name));
        continue;
      }
      if (directive != nullptr && isInert(*directive, macro_.name)) continue;
      MacroUse use = locate(position, directive, above);
      if (use.presence == Presence::Undefined) {
        if (plan_.namesakes.empty() || plan_.namesakes.back().file != file_.source.path)
          plan_.namesakes.push_back(file_.source.locate(token));
        continue;
      }
      use.isSetApart = rewrite(retired.tokens, position);
      retired.uses.push_back(use);
    }
    llvm::append_range(plan_.edits, cuts_.take());
    plan_.files.push_back(std::move(retired));
  }

 private:
  void note(const Token& token, std::string message) {
    plan_.notes.push_back({file_.source.locate(token), "retired", std::move(message)});
  }

  MacroUse locate(size_t position, const Directive* directive, unsigned above) {
    MacroUse use{position, directive, {&file_, above, file_.armAfter(above)}};
    if (directive != nullptr) use.place = Place::before({&file_, above - 1});
    const bool isInBody = directive != nullptr && directive->macro;
    if (isInBody) use.place.position = endOfDefinitions(above);
    use.presence = presence_.at(use.place);
    // A body is read wherever its macro is used, which may be after a later #define or #undef.
    const bool mayChange = use.presence == Presence::Undefined || presence_.isEverUndefined();
    if (isInBody && mayChange && !presence_.isForeignTo(file_)) use.presence = Presence::Unknown;
    return use;
  }

  /// How many directives come before the next code or #if that can use a macro.
  unsigned endOfDefinitions(unsigned above) {
    const auto mayUseMacro = [](const Directive& next) {
      return next.hasCondition() && !next.keyword.ends_with("def");
    };
    definitionsEnd_ = std::max(definitionsEnd_, above);
    while (definitionsEnd_ < file_.size() && !file_[definitionsEnd_ - 1].codeFollows &&
           !mayUseMacro(file_[definitionsEnd_]))
      ++definitionsEnd_;
    return definitionsEnd_;
  }

  /// Returns whether it had to add a space.
  bool rewrite(ArrayRef<Token> tokens, size_t position) {
    const Token& token = tokens[position];
    const StringRef left = position > 0 && tokens[position - 1].end == token.offset ? tokens[position - 1].text : "";
    const bool touchesNext = position + 1 < tokens.size() && tokens[position + 1].offset == token.end;
    const StringRef right = touchesNext ? tokens[position + 1].text : "";
    const auto spaceBetween = [](StringRef a, StringRef b) {
      return !a.empty() && !b.empty() && wouldGlue(a, b) ? " " : "";
    };
    std::string text = spaceBetween(left, right);
    unsigned end = token.end;
    if (!replacement_.empty()) {
      text = spaceBetween(left, replacement_.front().text) + macro_.replacement +
             spaceBetween(replacement_.back().text, right);
    } else if (token.followsSpace || token.startsLine) {
      end += StringRef(file_.source.text).substr(end).take_while([](char c) { return c == ' '; }).size();
    }
    const bool addsSpace = text.size() != macro_.replacement.size();
    cuts_.replace(token.offset, end, std::move(text));
    note(token, replacement_.empty() ? fmt("`{0}` goes", macro_.name)
                                     : fmt("`{0}` becomes `{1}`", macro_.name, macro_.replacement));
    return addsSpace;
  }

  const Outline& file_;
  const Retirement& macro_;
  MacroPresence& presence_;
  RetirementPlan& plan_;
  std::vector<Token> replacement_;
  Cuts cuts_;
  unsigned definitionsEnd_ = 0;
};

}  // namespace

bool containsWord(StringRef text, StringRef word) {
  for (size_t start = text.find(word); start != StringRef::npos; start = text.find(word, start + 1)) {
    const size_t end = start + word.size();
    // The letter of an escape, as in "\nOLD", is no part of a word.
    const bool starts = start == 0 || !isWordCharacter(text[start - 1]) || (start > 1 && text[start - 2] == '\\');
    if (starts && (end == text.size() || !isWordCharacter(text[end]))) return true;
  }
  return false;
}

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

RetirementPlan planRetirement(Tree& tree, const Retirement& macro, MacroPresence& presence, const Strings& edited) {
  RetirementPlan plan;
  for (const Source& source : tree.inventory.sources) {
    if (!mayHaveName(source.text, macro.name) && !llvm::binary_search(edited, source.path)) continue;
    if (const Outline* file = tree.outline(source.path)) {
      FilePlanner(*file, macro, presence, plan).run();
    } else {
      plan.unreadable.push_back(source.path);
    }
  }
  return plan;
}

std::vector<Retirement> findTrivialMacros(Tree& tree, const Outline& file, const SourceFile& edited) {
  const Outline after(edited);
  const auto isUnconditional = [](const Outline& outline, unsigned index) {
    return outline.parent[index] == Outline::kNone || outline.isIncludeGuard(outline.parent[index]);
  };
  std::vector<Retirement> trivial;
  for (const auto [index, directive] : llvm::enumerate(after.source.directives)) {
    const std::optional<Macro>& macro = directive.macro;
    if (!macro || macro->isFunction || macro->body.size() > 1 || !isUnconditional(after, index) ||
        after.bindings.at(macro->name).size() != 1 || tree.inventory.build.mentions(macro->name))
      continue;
    const bool wasWorkaround = llvm::all_of(tree.bindings(macro->name), [&](Site site) {
      return site.file == &file && !isUnconditional(file, site.index);
    });
    if (wasWorkaround)
      trivial.push_back({macro->name.str(), macro->body.empty() ? "" : macro->body.front().text.str()});
  }
  return trivial;
}

}  // namespace cuvet::prune
