#include "jobs/prune/spelling.h"

#include <llvm/ADT/Sequence.h>

namespace cuvet::prune {
namespace {

constexpr unsigned kAliasDepthLimit = 16;

/// A name that the project does not define may be a library's macro, of which nothing is known.
bool looksLikeForeignMacro(StringRef name) {
  return name == "assert" || (name.size() > 1 && llvm::none_of(name, llvm::isLower));
}

std::vector<const Macro*> definitionsSeenBy(Tree& tree, const Outline& file, StringRef name) {
  std::vector<const Macro*> macros;
  for (const Site site : tree.bindings(name)) {
    if (site.directive().macro && tree.mayMeet(*site.file, file)) macros.push_back(&*site.directive().macro);
  }
  return macros;
}

struct Argument {
  /// Nothing for any.
  std::optional<size_t> position;
  bool becomesEmpty = false;
};

bool maySpell(Tree& tree, const Outline& file, StringRef name, Argument argument, unsigned depth);

bool spellsParameter(Tree& tree, const Outline& file, const Macro& macro, Argument argument, unsigned depth) {
  ArrayRef<StringRef> parameters = macro.parameters;
  if (argument.position && !parameters.empty())
    parameters = parameters.slice(std::min(*argument.position, parameters.size() - 1), 1);
  const ArrayRef<Token> body = macro.body;
  const auto is = [&](size_t index, StringRef text) { return index < body.size() && body[index].is(text); };
  const auto callsSpeller = [&] {
    return llvm::any_of(llvm::seq(body.size()), [&](size_t index) {
      if (!body[index].isIdentifier() || !is(index + 1, "(")) return false;
      return llvm::is_contained(macro.parameters, body[index].text) ||
             maySpell(tree, file, body[index].text, {}, depth + 1);
    });
  };
  return llvm::any_of(llvm::seq(body.size()), [&](size_t index) {
    if (!llvm::is_contained(parameters, body[index].text)) return false;
    // GNU's `, ## __VA_ARGS__` pastes nothing, but hands the arguments on as they are spelt.
    const bool dropsComma = macro.isVariadic && is(index - 1, "##") && is(index - 2, ",") && !is(index + 1, "##");
    if (dropsComma) return argument.becomesEmpty || callsSpeller();
    return is(index - 1, "#") || is(index - 1, "##") || is(index - 1, "@") || is(index + 1, "##");
  });
}

bool maySpell(Tree& tree, const Outline& file, StringRef name, Argument argument, unsigned depth) {
  if (depth > kAliasDepthLimit || tree.isBoundUnseen(name)) return true;
  const std::vector<const Macro*> macros = definitionsSeenBy(tree, file, name);
  if (macros.empty()) return looksLikeForeignMacro(name);
  return llvm::any_of(macros, [&](const Macro* macro) {
    if (macro->isFunction) return spellsParameter(tree, file, *macro, argument, depth);
    if (macro->body.empty() || macro->body.back().is(name)) return false;
    const Token& last = macro->body.back();
    if (last.isIdentifier()) return maySpell(tree, file, last.text, argument, depth + 1);
    const auto isMacro = [&](const Token& token) { return !tree.bindings(token.text).empty(); };
    return last.is(")") && llvm::any_of(macro->body, isMacro);
  });
}

/// The operands of `a ## b ## c`. An empty one is a parameter.
using Paste = std::vector<StringRef>;

std::vector<Paste> pastesIn(const Macro& macro) {
  std::vector<Paste> pastes;
  const auto operand = [&](const Token& token) {
    return llvm::is_contained(macro.parameters, token.text) ? StringRef() : token.text;
  };
  for (size_t index = 1; index + 1 < macro.body.size(); ++index) {
    if (!macro.body[index].is("##")) continue;
    if (index < 2 || !macro.body[index - 2].is("##")) pastes.push_back({operand(macro.body[index - 1])});
    if (!pastes.empty()) pastes.back().push_back(operand(macro.body[index + 1]));
  }
  return pastes;
}

/// An argument may have been pasted too, so a parameter stands for a run of pieces. The runs are short, or a project's
/// one-letter names would spell any macro.
bool canMake(const Paste& paste, StringRef name, llvm::function_ref<bool(StringRef)> isPiece) {
  constexpr unsigned kInnerPasteLimit = 2;
  // How much of the name is made, and with how many inner pastes.
  using Progress = std::pair<size_t, unsigned>;
  std::set<Progress> reached = {{0, 0}};
  for (const StringRef operand : paste) {
    std::set<Progress> next;
    const auto addPiece = [&](size_t end, unsigned pastes) {
      for (size_t further = end + 1; further <= name.size(); ++further) {
        if (isPiece(name.slice(end, further))) next.emplace(further, pastes);
      }
    };
    for (const auto& [end, pastes] : reached) {
      if (name.substr(end).starts_with(operand)) next.emplace(end + operand.size(), pastes);
      if (operand.empty()) addPiece(end, pastes);
    }
    // What this adds sorts later, and so is visited in turn.
    for (const auto& [end, pastes] : next) {
      if (operand.empty() && pastes < kInnerPasteLimit) addPiece(end, pastes + 1);
    }
    reached = std::move(next);
  }
  return llvm::is_contained(llvm::make_first_range(reached), name.size());
}

/// Adds the parts of `name` that may be pasted: those at the edge of an argument or of a macro's body, or beside `##`.
void addPieces(const SourceFile& file, StringRef name, llvm::StringSet<>& pieces) {
  const auto addFrom = [&](ArrayRef<Token> tokens, ArrayRef<StringRef> parameters) {
    for (const auto [index, token] : llvm::enumerate(tokens)) {
      if (token.is(name) || !name.contains(token.text) || llvm::is_contained(parameters, token.text)) continue;
      const bool isFirst = index == 0 || isOneOf(tokens[index - 1].text, {"(", ",", "##"});
      const bool isLast = index + 1 == tokens.size() || isOneOf(tokens[index + 1].text, {")", ",", "##"});
      if (isFirst || isLast) pieces.insert(token.text);
    }
  };
  std::vector<Token> outside = lex(file.text);
  llvm::erase_if(outside, [&](const Token& token) {
    const unsigned above = file.directivesBefore(token.offset);
    return above > 0 && file.directives[above - 1].macro && token.offset < file.directives[above - 1].end;
  });
  addFrom(outside, {});
  for (const Directive& directive : file.directives) {
    if (directive.macro) addFrom(directive.macro->body, directive.macro->parameters);
  }
}

}  // namespace

void Calls::pass(const Token& token) {
  Call after;
  if (token.isIdentifier()) {
    const bool isParameter = macro_ != nullptr && llvm::is_contained(macro_->parameters, token.text);
    after = {token.text, isParameter || followsPaste_};
  } else if (token.is("(")) {
    open_.push_back(next_);
  } else if (token.is(",") && !open_.empty()) {
    ++open_.back().argument;
  } else if (token.is(")") && !open_.empty()) {
    const Call closed = open_.back();
    open_.pop_back();
    if (closed.isIndirect || !tree_.inventory.binders(closed.callee).empty()) after = {closed.callee, true};
  }
  next_ = after;
  followsPaste_ = token.is("##");
}

std::optional<StringRef> Calls::speller(bool becomesEmpty) const {
  for (const Call& call : open_) {
    if (call.isIndirect ||
        (!call.callee.empty() && maySpell(tree_, file_, call.callee, {call.argument, becomesEmpty}, 0)))
      return call.callee;
  }
  return std::nullopt;
}

bool Calls::isInMacro() const {
  return llvm::any_of(open_, [&](const Call& call) {
    const bool isToolkits = call.callee.starts_with("__");
    return call.isIndirect || isToolkits || looksLikeForeignMacro(call.callee) || !tree_.bindings(call.callee).empty();
  });
}

bool maySpellArguments(Tree& tree, const Outline& file, StringRef name) { return maySpell(tree, file, name, {}, 0); }

std::optional<Site> findPasteOf(Tree& tree, const SourceSet& sources, StringRef name) {
  std::vector<std::pair<Site, Paste>> fitting;
  for (const size_t source : sources) {
    if (!StringRef(tree.inventory.sources[source].text).contains("##")) continue;
    const Outline* file = tree.outline(tree.inventory.sources[source].path);
    if (file == nullptr) continue;
    for (unsigned index = 0; index < file->size(); ++index) {
      if (!(*file)[index].macro) continue;
      for (Paste& paste : pastesIn(*(*file)[index].macro)) {
        if (canMake(paste, name, [](StringRef) { return true; }))
          fitting.emplace_back(Site{file, index}, std::move(paste));
      }
    }
  }
  if (fitting.empty()) return std::nullopt;
  llvm::StringSet<> pieces;
  for (const size_t source : sources) {
    if (const Outline* file = tree.outline(tree.inventory.sources[source].path)) addPieces(file->source, name, pieces);
  }
  for (const auto& [site, paste] : fitting) {
    if (canMake(paste, name, [&](StringRef piece) { return pieces.contains(piece); })) return site;
  }
  return std::nullopt;
}

}  // namespace cuvet::prune
