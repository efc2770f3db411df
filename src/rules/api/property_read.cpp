#include "rules/api/property_read.h"

#include "parse/spaces.h"

namespace cuvet {
namespace {

using namespace clang;

/// The first token of `a.b[i].member`, `f(x)->member` or `(*p).member`. It works on tokens, since a release that lacks
/// the member leaves no expression.
std::optional<int> startOfAccess(const Editor& tokens) {
  if (!isOneOf(tokens[-1].text, {".", "->"})) return std::nullopt;
  int first = 0;
  while (isOneOf(tokens[first - 1].text, {".", "->", "::"})) {
    first -= 2;
    while (isOneOf(tokens[first].text, {")", "]"})) {
      const int open = tokens.partner(first);
      // Where a list of template arguments starts cannot be told.
      if (open == first || tokens[open - 1].is(">")) return std::nullopt;
      if (tokens[open].is("(") && !tokens.isName(open - 1) && !tokens[open - 1].is("]")) return open;
      first = open - 1;
    }
    if (tokens.isName(first) || tokens[first].is("this")) continue;
    return tokens[first + 1].is("::") && !tokens[first].is(">") ? std::optional(first + 1) : std::nullopt;
  }
  return first;
}

/// Whether the access from `first` on is assigned, or has its address taken or a reference bound to it.
bool needsObject(const Editor& tokens, int first) {
  int last = 0;
  while (tokens[first - 1].is("(") && tokens[last + 1].is(")") && !tokens.isName(first - 2)) {
    --first;
    ++last;
  }
  const StringRef after = tokens[last + 1].text;
  const bool isAssigned = after.ends_with("=") && !isOneOf(after, {"==", "!=", "<=", ">="});
  const bool isStepped = isOneOf(after, {"++", "--"}) || isOneOf(tokens[first - 1].text, {"++", "--"});
  const bool followsOperand = tokens.isName(first - 2) || tokens[first - 2].kind == cuvet::Token::Kind::Number;
  const bool isPointedAt = tokens[first - 1].is("&") && !followsOperand;
  const bool isBound = isOneOf(tokens[first - 1].text, {"=", "{"}) && isOneOf(tokens[first - 3].text, {"&", "&&"}) &&
                       isOneOf(after, {";", ",", "}", "]"});
  return isAssigned || isStepped || isPointedAt || isBound;
}

llvm::DenseSet<StringRef> storedMembers(const AstContext& context) {
  llvm::DenseSet<StringRef> members;
  for (const Availability& use : context.uses) {
    const auto tokens = use.absent.empty() ? std::nullopt : Editor::at(context, use.use->location);
    const auto first = tokens ? startOfAccess(*tokens) : std::nullopt;
    if (first && needsObject(*tokens, *first)) members.insert(use.use->name());
  }
  return members;
}

/// In other instantiations, the object of such an access may be of another type.
llvm::DenseSet<SourceLocation> dependentAccesses(const AstContext& context) {
  llvm::DenseSet<SourceLocation> members;
  context.nodes.forEach<CXXDependentScopeMemberExpr>(
      [&](const CXXDependentScopeMemberExpr& access, const Place&) { members.insert(access.getMemberLoc()); });
  return members;
}

}  // namespace

std::optional<int> startOfPlainRead(const AstContext& context, const Availability& use, const Editor& tokens) {
  const SourceLocation location = use.use->location;
  const std::optional<int> first = startOfAccess(tokens);
  if (!first || needsObject(tokens, *first) || context.shared(dependentAccesses).contains(location))
    return std::nullopt;
  const FunctionDecl* function = context.functionAround(location);
  if (function == nullptr) return first;
  const bool mayReturnReference = function->getDeclaredReturnType()->isReferenceType() ||
                                  function->getDeclaredReturnType().getAsString() == "decltype(auto)";
  if (mayReturnReference && !tokens[*first - 1].is("[") && isOneOf(tokens[1].text, {";", ")", ":"}) &&
      (tokens[*first - 1].is("return") || tokens[*first - 2].is("return")))
    return std::nullopt;
  return spacesOf(*function).runsOnDevice() ? std::nullopt : first;
}

bool isStoredTo(const AstContext& context, StringRef member) { return context.shared(storedMembers).contains(member); }

}  // namespace cuvet
