#include "frontend/cascades.h"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Stmt.h>

namespace cuvet {
namespace {

namespace tok = clang::tok;
using Kind = ClangDiagnostic::Kind;

/// Spreads blame from the statements that name something missing to those that use what they declare.
/// A statement here is a run of tokens up to a `;`, `{` or `}`, which needs no successful parse to find.
class Taint {
 public:
  Taint(const ParsedUnit& unit, const Nodes& nodes) : unit_(unit) {
    size_t statement = 0;
    int parentheses = 0;
    for (const auto [index, token] : llvm::enumerate(unit.tokens)) {
      if (index == 0 || statement == starts_.size()) starts_.push_back(index);
      statementOf_[token.getLocation()] = statement;
      parentheses = std::max(
          0, parentheses + static_cast<int>(token.is(tok::l_paren)) - static_cast<int>(token.is(tok::r_paren)));
      if (token.isOneOf(tok::l_brace, tok::r_brace)) parentheses = 0;
      if (parentheses == 0 && token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) ++statement;
    }
    tainted_.resize(starts_.size());
    starts_.push_back(unit.tokens.size());
    nodes.forEachDecl<clang::NamedDecl>(
        [&](const clang::NamedDecl& decl) { declarations_.insert(decl.getLocation()); });
  }

  void seed(SourceLocation location) {
    if (const auto statement = statementAt(location)) tainted_.set(*statement);
  }

  void spread() {
    llvm::DenseSet<const clang::IdentifierInfo*> names;
    for (size_t statement = 0; statement < tainted_.size(); ++statement) {
      const auto tokens = tokensOf(statement);
      const auto isBlamed = [&](const clang::Token& token) {
        return token.is(tok::identifier) && names.contains(token.getIdentifierInfo()) &&
               !declarations_.contains(token.getLocation());
      };
      if (!tainted_[statement] && llvm::none_of(tokens, isBlamed)) continue;
      tainted_.set(statement);
      for (const clang::Token& token : tokens) {
        if (token.isNot(tok::identifier)) continue;
        mentioned_.insert(token.getIdentifierInfo()->getName());
        if (declarations_.contains(token.getLocation())) names.insert(token.getIdentifierInfo());
      }
      // A class or function whose head is broken may be dropped or misread as a whole.
      if (tokens.back().is(tok::l_brace) &&
          !tokens.front().isOneOf(tok::kw_if, tok::kw_else, tok::kw_for, tok::kw_while, tok::kw_switch))
        taintBlock(statement);
    }
  }

  bool covers(const ClangDiagnostic& error) const {
    const auto isTainted = [&](SourceLocation location) {
      const auto statement = statementAt(location);
      return statement && tainted_[*statement];
    };
    // A declaration that failed leaves its name undeclared.
    const bool lostName =
        (error.kind == Kind::Undeclared || error.kind == Kind::NoMember) && mentioned_.contains(error.name);
    return lostName || isTainted(error.location) || llvm::any_of(error.instantiations, isTainted);
  }

 private:
  ArrayRef<clang::Token> tokensOf(size_t statement) const {
    return ArrayRef(unit_.tokens).slice(starts_[statement], starts_[statement + 1] - starts_[statement]);
  }

  std::optional<size_t> statementAt(SourceLocation location) const {
    if (const auto found = statementOf_.find(location); found != statementOf_.end()) return found->second;
    if (!unit_.isInProject(location)) return std::nullopt;
    // A macro's name is not among the tokens, and "expected ';'" points just past one.
    const clang::SourceManager& sources = unit_.sources();
    const SourceLocation place = sources.getExpansionLoc(location);
    const auto after = llvm::partition_point(unit_.tokens, [&](const clang::Token& token) {
      return sources.isBeforeInTranslationUnit(sources.getExpansionLoc(token.getLocation()), place);
    });
    const bool isExpansion = after != unit_.tokens.end() && sources.getExpansionLoc(after->getLocation()) == place;
    if (!isExpansion && after == unit_.tokens.begin()) return std::nullopt;
    return statementOf_.lookup((isExpansion ? after : after - 1)->getLocation());
  }

  void taintBlock(size_t head) {
    for (size_t statement = head + 1, depth = 1; statement < tainted_.size() && depth > 0; ++statement) {
      tainted_.set(statement);
      depth += static_cast<size_t>(tokensOf(statement).back().is(tok::l_brace));
      depth -= static_cast<size_t>(tokensOf(statement).back().is(tok::r_brace));
    }
  }

  const ParsedUnit& unit_;
  std::vector<size_t> starts_;
  llvm::DenseMap<SourceLocation, size_t> statementOf_;
  llvm::DenseSet<SourceLocation> declarations_;
  llvm::BitVector tainted_;
  llvm::DenseSet<StringRef> mentioned_;
};

/// A POSIX header on Windows can only be the project's own stand-in, which may declare anything.
bool isForeignHeader(const FoundHeader& header, const Pass& pass) {
  using Found = FoundHeader::Kind;
  return header.kind == Found::Windows || header.kind == Found::OtherVendor ||
         (pass.target->windows && header.kind == Found::Standard && isPosixOnlyHeader(header.name));
}

/// Whether the error may come of this machine's not being the pass's system or vendor.
bool isForeign(const ParsedUnit& unit, const ClangDiagnostic& error, bool lacksForeignHeaders) {
  const Target& target = *unit.trace.passes[unit.pass].target;
  if (!target.windows && !target.aarch64 && target.compiler != Compiler::Hip && target.compiler != Compiler::Dpcpp)
    return false;
  if (lacksForeignHeaders && unit.isTargeted(error.location)) return true;
  const bool isUndeclared = error.kind == Kind::Undeclared || error.kind == Kind::NoMember;
  // A Windows shim for a POSIX name collides with this machine's real one.
  if (target.windows && error.kind != Kind::Undeclared && libstdcxxFacts().declares(error.name) &&
      (!mingwFacts().declares(error.name) || containsAny(error.message, {"declaration of", "redefinition of"})))
    return true;
  return isUndeclared && (lacksForeignHeaders || (!target.cuda && startsWithAny(error.name.lower(), {"hip", "roc"})) ||
                          error.name.starts_with("_") || mingwFacts().declares(error.name));
}

}  // namespace

bool isRefusedByToolkit(const ParsedUnit& unit, const ClangDiagnostic& error) {
  const auto isToolkits = [&](SourceLocation location) { return location.isValid() && unit.isInToolkit(location); };
  const bool isClash = containsAny(error.message, {"ambiguous", "redefinition", "redeclar", "conflict",
                                                   "declaration of", "after instantiation", "macro"});
  return !isClash && (isToolkits(error.location) || llvm::any_of(error.related, isToolkits) ||
                      (error.owner != nullptr && isToolkits(error.owner->getLocation())));
}

bool isInUnusedTemplate(const ParsedUnit& unit, const Nodes& nodes, const ClangDiagnostic& error) {
  const clang::SourceManager& sources = unit.sources();
  const SourceLocation place = sources.getExpansionLoc(projectLocation(unit, error));
  bool isInPattern = false;
  bool isInstantiated = false;
  nodes.forEachDecl<clang::FunctionDecl>([&](const clang::FunctionDecl& function) {
    const clang::Stmt* body = function.doesThisDeclarationHaveABody() ? function.getBody() : nullptr;
    if (body == nullptr) return;
    const clang::CharSourceRange range = sources.getExpansionRange(body->getSourceRange());
    if (sources.isPointWithin(place, range.getBegin(), range.getEnd()))
      (function.isDependentContext() ? isInPattern : isInstantiated) = true;
  });
  return isInPattern && !isInstantiated;
}

SourceLocation projectLocation(const ParsedUnit& unit, const ClangDiagnostic& diagnostic) {
  if (unit.isInProject(diagnostic.location)) return diagnostic.location;
  const auto frame =
      llvm::find_if(diagnostic.instantiations, [&](SourceLocation location) { return unit.isInProject(location); });
  return frame == diagnostic.instantiations.end() ? SourceLocation() : *frame;
}

std::vector<const ClangDiagnostic*> unexplainedErrors(const ParsedUnit& unit, const Nodes& nodes,
                                                      ArrayRef<Availability> uses, ArrayRef<SourceLocation> claimed) {
  // An error that stays within a library's headers comes of Clang's reading what was written for nvcc.
  std::vector<const ClangDiagnostic*> errors;
  for (const ClangDiagnostic& diagnostic : unit.diagnostics) {
    if (diagnostic.isError && projectLocation(unit, diagnostic).isValid()) errors.push_back(&diagnostic);
  }
  if (errors.empty()) return errors;

  Taint taint(unit, nodes);
  for (const SourceLocation location : claimed) taint.seed(location);
  for (const Availability& use : uses) {
    if (use.failsLocally && !use.contradictsFacts) taint.seed(use.use->location);
  }
  const bool lacksForeignHeaders = llvm::any_of(unit.trace.inclusions, [&](const Inclusion& inclusion) {
    return inclusion.passes.contains(unit.pass) && isForeignHeader(inclusion.found, unit.trace.passes[unit.pass]);
  });
  for (const ClangDiagnostic* error : errors) {
    if (isForeign(unit, *error, lacksForeignHeaders)) taint.seed(error->location);
  }
  taint.spread();
  llvm::erase_if(errors, [&](const ClangDiagnostic* error) { return taint.covers(*error); });
  return errors;
}

}  // namespace cuvet
