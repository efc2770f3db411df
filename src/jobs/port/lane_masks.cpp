#include "jobs/port/lane_masks.h"

#include "jobs/port/own_declarations.h"

namespace cuvet {
namespace {

using ScopeKind = TokenOutline::Scope::Kind;

constexpr unsigned kDepthLimit = 16;

class NoMacros : public MacroScope {
  MacroState lookup(StringRef /*name*/) override { return {Truth::Unknown}; }
};

bool isWideType(const Token& token) {
  return isOneOf(token.text, {"unsigned", "int", "long", "auto", "uint", "uint32_t", "int32_t", "uint64_t", "size_t"});
}

/// Without the brackets around it, and the casts before it that lose no lane.
ArrayRef<Token> coreOf(ArrayRef<Token> tokens) {
  while (tokens.size() > 2) {
    const size_t open =
        llvm::find_if_not(tokens,
                          [](const Token& token) {
                            return isWideType(token) || isOneOf(token.text, {"static_cast", "<", ">", "std", "::"});
                          }) -
        tokens.begin();
    if (open == tokens.size() || !isOneOf(tokens[open].text, {"(", "{"})) break;
    const size_t close = closingBracket(tokens, open);
    if (close == tokens.size()) break;
    const ArrayRef<Token> inner = tokens.slice(open + 1, close - open - 1);
    if (close + 1 == tokens.size()) {
      tokens = inner;
    } else if (open == 0 && llvm::all_of(inner, isWideType)) {
      tokens = tokens.drop_front(close + 1);
    } else {
      break;
    }
  }
  return tokens;
}

bool isFullNumber(ArrayRef<Token> tokens) {
  if (tokens.size() == 1 && isOneOf(tokens.front().text, {"UINT_MAX", "UINT32_MAX"})) return true;
  // The preprocessor computes in 64 bits, so these would bring in lanes that 32 bits do not have.
  if (llvm::any_of(tokens, [](const Token& token) { return isOneOf(token.text, {">>", "/", "%", "?"}); })) return false;
  NoMacros none;
  const auto value = valueOf(tokens, none);
  return value && static_cast<uint32_t>(*value) == UINT32_MAX;
}

/// Generous: a use that is taken for a binding only costs a warning.
bool mayBind(const TokenOutline& tokens, size_t index) {
  const Token& before = tokens[index - 1];
  const StringRef next = tokens[index + 1].text;
  if (tokens.isMacroParameter(index) || next == "=") return true;
  if (tokens[index - 2].is("#") || before.is("defined")) return false;
  if (isOneOf(before.text, {":", ","}) && isOneOf(next, {"(", "{", ";"})) return true;
  if (tokens[index - 2].is("define")) return false;
  const bool followsReference = before.is("&") && (isWideType(tokens[index - 2]) || tokens[index - 2].is("const"));
  return canEndType(before) || isOneOf(before.text, {"const", ">"}) || followsReference;
}

ArrayRef<Token> constantValueAt(const TokenOutline& tokens, size_t index) {
  bool isConstant = false;
  bool isWide = false;
  for (size_t word = index - 1; tokens[word].isIdentifier() || tokens[word].is("::"); --word) {
    if (isOneOf(tokens[word].text, {"short", "char", "__constant__"})) return {};
    isConstant |= isOneOf(tokens[word].text, {"const", "constexpr"});
    isWide |= isWideType(tokens[word]);
  }
  const bool isAssigned = tokens[index + 1].is("=");
  const bool isParameter = tokens.scopeOf(index).kind == ScopeKind::Parentheses;
  if (!isConstant || !isWide || isParameter || (!isAssigned && !tokens[index + 1].is("{"))) return {};
  size_t end = index + 1;
  while (end < tokens.size() && !tokens[end].is(";")) ++end;
  return tokens.between(isAssigned ? index + 2 : index + 1, end - 1);
}

}  // namespace

ArrayRef<LaneMasks::Binding> LaneMasks::bindingsOf(const PortFile& file, StringRef name) {
  const auto [entry, isNew] = bindings_.try_emplace(&file);
  const TokenOutline& tokens = file.outline;
  if (isNew) {
    for (size_t index = 0; index < tokens.size(); ++index) {
      if (tokens[index].isIdentifier() && mayBind(tokens, index))
        entry->second[tokens[index].text].push_back({index, constantValueAt(tokens, index)});
    }
  }
  return entry->second[name];
}

const LaneMasks::Binding* LaneMasks::localBinding(const PortFile& file, const Token& name) {
  const TokenOutline& tokens = file.outline;
  const size_t use = tokens.indexAt(name.offset);
  const ArrayRef<Binding> bindings = bindingsOf(file, name.text);
  const Binding* after = llvm::partition_point(bindings, [&](const Binding& one) { return one.index < use; });
  if (after == bindings.begin() || tokens.scopeOf(use).kind == ScopeKind::Directive) return nullptr;
  const Binding* last = std::prev(after);
  const TokenOutline::Scope& scope = tokens.scopeOf(last->index);
  // Another arm of an #if may declare it too.
  const bool hasRival = last != bindings.begin() && tokens.placeOf(last->index).isConditional;
  return scope.kind == ScopeKind::Block && use < scope.last && !hasRival ? last : nullptr;
}

bool LaneMasks::isFullEverywhere(const PortFile& file, StringRef name, unsigned depth) {
  if (const auto known = answers_.find({&file, name}); known != answers_.end()) return known->second;
  // It stands while the name's own definitions are read, which may lead back to it.
  answers_[{&file, name}] = false;
  const std::vector<const Macro*> macros = sources_.definitionsOf(name, file);
  bool isDeclared = !macros.empty();
  for (const Macro* macro : macros) {
    const ArrayRef<Token> body = coreOf(macro->body);
    const bool namesAnother = body.size() == 1 && body.front().isIdentifier() && depth < kDepthLimit;
    if (isFullNumber(body)) continue;
    if (!namesAnother || !isFullEverywhere(file, body.front().text, depth + 1)) return false;
  }
  for (const PortFile& other : sources_.files) {
    if (!other.isCompiledWith(file)) continue;
    for (const Binding& binding : bindingsOf(other, name)) {
      const ScopeKind scope = other.outline.scopeOf(binding.index).kind;
      const bool isLocal = scope == ScopeKind::Block || scope == ScopeKind::Parentheses;
      if (isLocal && &other != &file) continue;
      if (binding.value.empty() || !isFull(other, binding.value, depth + 1)) return false;
      isDeclared = true;
    }
  }
  answers_[{&file, name}] = isDeclared;
  return isDeclared;
}

bool LaneMasks::isFull(const PortFile& file, ArrayRef<Token> mask, unsigned depth) {
  mask = coreOf(mask);
  if (isFullNumber(mask)) return true;
  if (mask.size() != 1 || !mask.front().isIdentifier() || depth >= kDepthLimit) return false;
  if (const Binding* local = localBinding(file, mask.front()))
    return !local->value.empty() && isFull(file, local->value, depth + 1);
  return isFullEverywhere(file, mask.front().text, depth);
}

}  // namespace cuvet
