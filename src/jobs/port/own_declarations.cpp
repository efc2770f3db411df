#include "jobs/port/own_declarations.h"

#include "facts/family.h"
#include "jobs/port/toolkit_names.h"

namespace cuvet {
namespace {

using Kind = OwnDeclaration::Kind;
using ScopeKind = TokenOutline::Scope::Kind;

bool holdsDeclarations(const TokenOutline::Scope& scope) {
  return scope.kind == ScopeKind::File || scope.kind == ScopeKind::Namespace || scope.kind == ScopeKind::Class;
}

bool isConstant(StringRef name) {
  return llvm::all_of(cudaFacts().declarations(name),
                      [](const Declaration& one) { return isOneOf(one.kind, {"macro", "enumerator"}); });
}

/// `Result (*name)(...)`, perhaps with a calling convention before the star.
bool isFunctionPointer(const TokenOutline& tokens, size_t index) {
  if (!tokens[index - 1].is("*") || !tokens[index + 1].is(")") || !tokens[index + 2].is("(")) return false;
  const size_t open = tokens[index - 2].isIdentifier() ? index - 3 : index - 2;
  return tokens[open].is("(") && (canEndType(tokens[open - 1]) || tokens[open - 1].is("*"));
}

bool isInTypedef(const TokenOutline& tokens, size_t index) {
  constexpr size_t kLongestType = 8;
  for (size_t back = 1; back <= kLongestType && !isOneOf(tokens[index - back].text, {";", "{", "("}); ++back) {
    if (tokens[index - back].is("typedef")) return true;
  }
  return false;
}

/// Whether a type stands before the name, and the end of a declarator after it.
bool isDeclarator(const TokenOutline& tokens, size_t index) {
  const TokenOutline::Scope& scope = tokens.scopeOf(index);
  const StringRef before = tokens[index - 1].text;
  const StringRef next = tokens[index + 1].text;
  const bool isAmongDeclarations = holdsDeclarations(scope) && !tokens.placeOf(index).isInInitializer;
  const bool followsPointer = isOneOf(before, {"*", "&"});
  const size_t type = index - (followsPointer ? 2 : 1);
  if (type >= tokens.size() || !isOneOf(next, {"=", ";", ",", ")", "[", "(", "{"})) return false;
  const bool isInDirective = scope.kind == ScopeKind::Directive;
  if (isInDirective && (tokens[type - 1].is("#") || tokens[type - 1].is("define"))) return false;
  if (!isInDirective && tokens.scopeOf(type).kind == ScopeKind::Directive) return false;
  // Elsewhere these are as likely to be operators.
  if (isOneOf(tokens[type].text, {">", ")"}))
    return isAmongDeclarations && !isConstant(tokens[index].text) && isOneOf(next, {"=", ";"});
  if (!canEndType(tokens[type]) || (next == "{" && scope.kind != ScopeKind::Class)) return false;
  if (next == "(") {
    if (isAmongDeclarations) return !tokens[index + 2].is("*");
    return isOneOf(tokens[closingBracket(tokens.tokens(), index + 1) + 1].text, {"{", "const"});
  }
  if (!followsPointer || next == "=") return true;
  const bool isParameter = scope.kind == ScopeKind::Parentheses && holdsDeclarations(tokens.parentOf(scope));
  return (scope.kind == ScopeKind::Class || (isParameter && before == "*")) && !isConstant(tokens[index].text) &&
         !tokens.placeOf(index).isInInitializer && !isInTypedef(tokens, index);
}

/// A bit-field, or a member that follows another in one declaration.
bool isFurtherField(const TokenOutline& tokens, size_t index) {
  const Token& next = tokens[index + 1];
  if (next.is(":")) return canEndType(tokens[index - 1]) && tokens[index + 2].kind == Token::Kind::Number;
  return tokens[index - 1].is(",") && isOneOf(next.text, {";", "=", "["});
}

std::optional<OwnDeclaration> declarationAt(const PortFile& file, size_t index) {
  const TokenOutline& tokens = file.outline;
  const TokenOutline::Scope& scope = tokens.scopeOf(index);
  const StringRef before = tokens[index - 1].text;
  const StringRef next = tokens[index + 1].text;
  const auto as = [&](Kind kind) { return OwnDeclaration{&file, index, kind, &scope}; };
  if (tokens.startsDirective(index - 2, "define")) return as(Kind::Macro);
  if (tokens.isMacroParameter(index)) return as(Kind::Value);
  if (isOneOf(before, {"struct", "class", "enum", "union"}) && isOneOf(next, {"{", ":"})) return as(Kind::Type);
  if (before == "using" && next == "=") return as(Kind::Type);
  if (before == "::" && tokens[index - 2].is("using") && scope.kind == ScopeKind::Namespace) return as(Kind::Using);
  const bool isInEnum = scope.kind == ScopeKind::Enum || scope.kind == ScopeKind::ScopedEnum;
  if (isInEnum && isOneOf(before, {"{", ","})) return as(Kind::Value);
  if (scope.kind == ScopeKind::Class && isFurtherField(tokens, index)) return as(Kind::Value);
  if (isFunctionPointer(tokens, index)) {
    const bool isInDirective = scope.kind == ScopeKind::Directive;
    return OwnDeclaration{&file, index, Kind::Value, isInDirective ? &scope : &tokens.parentOf(scope)};
  }
  if (!isDeclarator(tokens, index)) return std::nullopt;
  if (isInTypedef(tokens, index)) return as(Kind::Type);
  const bool isInFunction = scope.kind == ScopeKind::Block;
  return as(next == "(" && !isInFunction ? Kind::Function : Kind::Value);
}

}  // namespace

bool OwnDeclaration::isLocal() const {
  if (scope->kind == ScopeKind::Directive) return file->outline.isMacroParameter(index);
  return scope->kind == ScopeKind::Block || scope->kind == ScopeKind::Parentheses;
}

bool OwnDeclaration::isGlobal() const {
  const TokenOutline::Scope& holder = scope->kind == ScopeKind::Enum ? file->outline.parentOf(*scope) : *scope;
  return holder.kind == ScopeKind::File;
}

bool OwnDeclaration::isPrototype() const {
  if (kind != Kind::Function) return false;
  const TokenOutline& tokens = file->outline;
  size_t end = closingBracket(tokens.tokens(), index + 1);
  while (!isOneOf(tokens[end].text, {";", "{", ""})) ++end;
  return !tokens[end].is("{");
}

bool canEndType(const Token& token) {
  return token.isIdentifier() &&
         !isOneOf(token.text, {"return", "else",   "case",   "const",     "typename", "do",       "new",
                               "sizeof", "throw",  "extern", "using",     "volatile", "static",   "typedef",
                               "inline", "struct", "enum",   "class",     "union",    "operator", "friend",
                               "and",    "or",     "not",    "constexpr", "virtual",  "namespace"});
}

std::vector<OwnDeclaration> ownDeclarationsIn(const PortFile& file) {
  std::vector<OwnDeclaration> declarations;
  for (size_t index = 0; index < file.outline.size(); ++index) {
    const StringRef word = file.outline[index].text;
    if (!isToolkitName(word) && !isUnprefixedFunction(word)) continue;
    if (const auto declaration = declarationAt(file, index)) declarations.push_back(*declaration);
  }
  return declarations;
}

}  // namespace cuvet
