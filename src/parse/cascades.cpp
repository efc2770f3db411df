#include "parse/cascades.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

#include "parse/diagnostics.h"

namespace cuvet {
namespace {

namespace tok = clang::tok;
using Kind = ClangDiagnostic::Kind;

StringRef nameOf(const clang::Token& token) {
  return token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
}

/// A constant or a deduced type whose initializer failed is as unusable as an invalid declaration.
bool isUnusable(const clang::NamedDecl& decl) {
  if (decl.isInvalidDecl()) return true;
  if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&decl))
    return alias->getUnderlyingType()->containsErrors();
  const auto* variable = llvm::dyn_cast<clang::VarDecl>(&decl);
  return variable != nullptr && variable->getType().isConstQualified() && variable->getInit() != nullptr &&
         variable->getInit()->containsErrors();
}

}  // namespace

Cascades::Cascades(const ParsedUnit& unit, const Nodes& nodes, const Statements& statements, ArrayRef<Gap> gaps)
    : unit_(unit), statements_(statements) {
  llvm::DenseSet<size_t> derailing;
  for (const Gap& gap : gaps) {
    const auto token = statements.tokenAt(gap.location);
    if (!token) continue;
    gaps_.insert(*token);
    if (gap.derails || at(*token + 1).is(tok::less)) derailing.insert(*token);
    if (!gap.type.empty()) missingTypes_.insert(gap.type);
  }
  nodes.forEachDecl<clang::NamedDecl>([&](const clang::NamedDecl& decl) {
    if (decl.getIdentifier() == nullptr || !isUnusable(decl)) return;
    invalid_.insert(decl.getName());
    if (const auto token = statements.tokenAt(decl.getLocation())) invalidDeclarators_.insert(*token);
  });
  for (size_t token = 0; token < unit.tokens.size(); ++token) {
    const Lost* lost = lostAt(token);
    if (derailing.contains(token) || (lost != nullptr && lost->isType)) derail(token);
  }
}

const clang::Token& Cascades::at(size_t token) const {
  static const clang::Token kNone = [] {
    clang::Token none;
    none.startToken();
    return none;
  }();
  return token < unit_.tokens.size() ? unit_.tokens[token] : kNone;
}

const Cascades::Lost* Cascades::lostAt(size_t token) const {
  const auto scopes = lost_.find(nameOf(at(token)));
  if (scopes == lost_.end()) return nullptr;
  const auto after = llvm::partition_point(scopes->second, [&](const Lost& one) { return one.begin <= token; });
  return after != scopes->second.begin() && token <= std::prev(after)->end ? &*std::prev(after) : nullptr;
}

void Cascades::derail(size_t token) {
  derailed_.try_emplace(statements_.begin(token), token);
  loseDeclarators(token);
}

/// From just inside a `<` to just past its `>`; `token` itself if the statement has none.
size_t Cascades::pastAngles(size_t token) const {
  int depth = 1;
  for (size_t next = token; next < statements_.end(token - 1); ++next) {
    if (at(next).isOneOf(tok::l_paren, tok::l_square))
      next = statements_.closing(next);
    else if (at(next).isOneOf(tok::r_paren, tok::r_square))
      break;
    else if (at(next).is(tok::less))
      ++depth;
    else if (at(next).isOneOf(tok::greater, tok::greatergreater))
      depth -= static_cast<int>(at(next).getLength());
    if (depth <= 0) return next + 1;
  }
  return token;
}

/// The token after the type in which `token` stands, with its qualifiers and pointers.
size_t Cascades::pastType(size_t token) const {
  size_t next = token + 1;
  for (;;) {
    // After a `,` or before a `>` it is an argument of a template, and the type goes on.
    const size_t inside = at(next).is(tok::less) ? next + 1 : next;
    if (at(next).isOneOf(tok::less, tok::comma, tok::greater, tok::greatergreater) && pastAngles(inside) != inside) {
      next = pastAngles(inside);
    } else if (at(next).is(tok::coloncolon)) {
      next += at(next + 1).is(tok::kw_template) ? 3 : 2;
    } else if (at(next).is(tok::kw___attribute)) {
      next = statements_.closing(next + 1) + 1;
    } else if (at(next).isOneOf(tok::star, tok::amp, tok::ampamp, tok::kw_const, tok::kw_volatile, tok::kw_restrict)) {
      ++next;
    } else {
      return next;
    }
  }
}

void Cascades::loseDeclarators(size_t token) {
  const size_t begin = statements_.begin(token);
  bool isTypedef = false;
  for (size_t earlier = begin; earlier < token; ++earlier) {
    isTypedef |= at(earlier).is(tok::kw_typedef);
    const bool isAlias = at(earlier).isOneOf(tok::kw_using, tok::kw_namespace) && at(earlier + 2).is(tok::equal);
    if (isAlias) lose(earlier + 1, /*isType=*/true);
  }
  if (at(begin).is(tok::kw_using) && at(token + 1).is(tok::semi)) lose(token, /*isType=*/true);

  size_t first = pastType(token);
  if (at(first).is(tok::l_paren) && at(first + 1).is(tok::star) && at(first + 3).is(tok::r_paren)) first += 2;
  if (at(first).isNot(tok::identifier)) return;
  lose(first, isTypedef);
  const auto bracket = statements_.opening(token);
  if (bracket && at(*bracket).isNot(tok::l_brace)) return;
  for (size_t next = first + 1; next < statements_.end(token); ++next) {
    if (at(next).isOneOf(tok::l_paren, tok::l_square)) next = statements_.closing(next);
    if (at(next).isNot(tok::comma)) continue;
    while (at(next + 1).isOneOf(tok::star, tok::amp)) ++next;
    lose(next + 1, isTypedef);
  }
}

void Cascades::lose(size_t token, bool isType) {
  if (at(token).isNot(tok::identifier) || lostAt(token) != nullptr) return;
  Lost scope{token, unit_.tokens.size(), isType};
  if (const auto bracket = statements_.opening(token)) {
    const size_t close = statements_.closing(*bracket);
    if (at(*bracket).is(tok::l_paren)) {
      // A parameter lives to the end of the body that follows.
      const size_t last = statements_.end(close) - 1;
      scope.end = at(last).is(tok::l_brace) ? statements_.closing(last) : last;
    } else {
      const auto head =
          ArrayRef(unit_.tokens).slice(statements_.begin(*bracket), *bracket - statements_.begin(*bracket));
      const bool isNamedScope = llvm::any_of(head, [](const clang::Token& one) {
        return one.isOneOf(tok::kw_namespace, tok::kw_struct, tok::kw_class, tok::kw_union, tok::kw_extern);
      });
      if (!isNamedScope || head.back().is(tok::r_paren)) scope.end = close;
    }
  }
  std::vector<Lost>& scopes = lost_[nameOf(at(token))];
  if (scopes.empty() || scopes.back().begin < token) scopes.push_back(scope);
}

bool Cascades::isDerailedAt(size_t token) const {
  const auto first = derailed_.find(statements_.begin(token));
  return first != derailed_.end() && first->second <= token;
}

/// An error at the declarator itself is what made the declaration invalid.
bool Cascades::usesInvalid(size_t token) const {
  return invalid_.contains(nameOf(at(token))) && !invalidDeclarators_.contains(token);
}

bool Cascades::isBroken(size_t token) const { return gaps_.contains(token) || namesLost(token) || usesInvalid(token); }

bool Cascades::underlinesBroken(clang::SourceRange range) const {
  const auto first = statements_.tokenAt(range.getBegin());
  const auto last = statements_.tokenAt(range.getEnd());
  if (!first || !last) return false;
  for (size_t token = *first; token <= *last && token < statements_.end(*first); ++token) {
    if (isBroken(token)) return true;
  }
  return false;
}

bool Cascades::follows(const ClangDiagnostic& error) const {
  const auto token = statements_.tokenAt(projectLocation(unit_, error));
  if (!token) return false;
  if (error.kind == Kind::Undeclared || error.kind == Kind::NoMember) {
    if (namesLost(*token)) return true;
    // A class of the project's loses the members of a base that is missing.
    if (error.owner != nullptr && !unit_.isInProject(error.owner->getLocation())) return false;
    return llvm::any_of(missingTypes_,
                        [&](StringRef type) { return cudaFacts().declares(fmt("{0}::{1}", type, error.name)); });
  }
  if (isSyntaxError(error.id)) return isDerailedAt(*token);
  if (namesLost(*token) || usesInvalid(*token)) return true;
  // Clang takes a type that is missing for `int`.
  if (isDerailedAt(*token) && diagnosticName(error.id) == "err_init_conversion_failed") return true;
  return llvm::any_of(error.ranges, [&](clang::SourceRange range) { return underlinesBroken(range); });
}

}  // namespace cuvet
