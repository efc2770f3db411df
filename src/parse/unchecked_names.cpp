#include "parse/unchecked_names.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/DiagnosticSema.h>

#include "parse/foreign_names.h"

namespace cuvet {
namespace {

using namespace clang;

/// Whether some release of the toolkit has this name in any scope.
bool isToolkitWord(StringRef word) {
  static const llvm::StringSet<> kWords = [] {
    llvm::StringSet<> words;
    for (const std::string& name : cudaFacts().allNames()) words.insert_range(llvm::split(name, "::"));
    return words;
  }();
  return kWords.contains(word);
}

class NameChecker {
 public:
  NameChecker(const ParsedUnit& unit, const Nodes& nodes, const Usage& usage, const Statements& statements,
              const Cascades& cascades)
      : unit_(unit), tokens_(unit.tokens), statements_(statements), cascades_(cascades), foreign_(unit.trace) {
    nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place&) { judged_.insert(name.getLocation()); });
    nodes.forEach<MemberExpr>([&](const MemberExpr& member, const Place&) { judged_.insert(member.getMemberLoc()); });
    // What depends on a template's parameter is judged when that is instantiated.
    nodes.forEach<Expr>([&](const Expr& expression, const Place& place) {
      if (!isa<CXXDependentScopeMemberExpr, DependentScopeDeclRefExpr, OverloadExpr>(expression)) return;
      if (!place.isInPattern() || expression.containsErrors()) return;
      const auto* member = dyn_cast<CXXDependentScopeMemberExpr>(&expression);
      judged_.insert(member != nullptr ? member->getMemberLoc() : expression.getExprLoc());
    });
    for (const SourceLocation location : llvm::make_first_range(nodes.typeNames)) judged_.insert(location);
    for (const NameUse& use : usage.uses) judged_.insert(use.location);
    for (const ClangDiagnostic& error : unit.diagnostics) {
      if (error.kind == ClangDiagnostic::Kind::Undeclared || error.kind == ClangDiagnostic::Kind::NoMember)
        judged_.insert(error.location);
    }
    nodes.forEachDecl<NamedDecl>([&](const NamedDecl& decl) {
      if (decl.getIdentifier() == nullptr) return;
      declared_.insert(decl.getName());
      if (isa<TemplateTypeParmDecl>(decl)) typeParameters_.insert(decl.getIdentifier());
    });
  }

  std::vector<ClangDiagnostic> run() {
    std::vector<ClangDiagnostic> errors;
    for (size_t index = 0; index < tokens_.size(); ++index) {
      const clang::Token& token = tokens_[index];
      if (opensAttribute(index)) index = statements_.closing(index + 1);
      if (token.isNot(tok::identifier) || judged_.contains(token.getLocation()) || isKnown(index)) continue;
      const StringRef name = token.getIdentifierInfo()->getName();
      errors.push_back({.id = diag::err_undeclared_var_use,
                        .kind = ClangDiagnostic::Kind::Undeclared,
                        .location = token.getLocation(),
                        .message = fmt("no declaration of '{0}' was read", name),
                        .name = name});
    }
    return errors;
  }

 private:
  template <class... Kinds>
  bool is(size_t index, Kinds... kinds) const {
    return index < tokens_.size() && (tokens_[index].is(kinds) || ...);
  }

  bool opensAttribute(size_t index) const {
    return (is(index, tok::kw___attribute, tok::kw___declspec) && is(index + 1, tok::l_paren)) ||
           (is(index, tok::l_square) && is(index + 1, tok::l_square));
  }

  /// In code that the parser skipped, a name after a type is taken for a declaration.
  bool looksDeclared(size_t index) const {
    size_t type = index - 1;
    while (is(type, tok::star, tok::amp, tok::ampamp, tok::kw_const)) --type;
    if (type >= tokens_.size()) return false;
    return is(type, tok::kw_auto) ||
           (!is(type, tok::identifier) && tokens_[type].isSimpleTypeSpecifier(unit_.context().getLangOpts()));
  }

  bool isLabel(size_t index) const {
    return is(index - 1, tok::kw_goto) || (is(index + 1, tok::colon) && statements_.begin(index) == index);
  }

  bool isLiteralSuffix(size_t index) const {
    return is(index - 2, tok::kw_operator) && is(index - 1, tok::string_literal);
  }

  /// A type that is sought in a template's parameter, which is judged when that is instantiated.
  bool isDependentType(size_t index) const {
    if (!is(index - 1, tok::coloncolon)) return false;
    if (is(index - 2, tok::identifier) && typeParameters_.contains(tokens_[index - 2].getIdentifierInfo())) return true;
    const size_t begin = statements_.begin(index);
    return llvm::any_of(tokens_.slice(begin, index - begin),
                        [](const clang::Token& earlier) { return earlier.is(tok::kw_typename); });
  }

  bool isKnown(size_t index) {
    IdentifierInfo* identifier = tokens_[index].getIdentifierInfo();
    const StringRef name = identifier->getName();
    if (looksDeclared(index)) declared_.insert(name);
    if (declared_.contains(name) || cascades_.namesLost(index) || isLabel(index) || isLiteralSuffix(index) ||
        isDependentType(index) || isOneOf(name, {"final", "override"}) || identifier->getBuiltinID() != 0 ||
        !unit_.isSpeltInProject(tokens_[index].getLocation()))
      return true;
    const bool isQualified =
        is(index - 1, tok::period, tok::arrow, tok::coloncolon, tok::kw_template) || is(index + 1, tok::coloncolon);
    if (foreign_.find(name, unit_.pass) || (isQualified && foreign_.isMember(name, unit_.pass))) return true;
    if (!isQualified && cascades_.isDerailedAt(index)) return isGlobal(*identifier);
    // Without the class or the scope, all that can be asked is whether any library has the word.
    return unit_.libraryIdentifiers.contains(identifier) || identifier->isFromAST() || isToolkitWord(name);
  }

  bool isGlobal(IdentifierInfo& identifier) const {
    const StringRef name = identifier.getName();
    return !unit_.context().getTranslationUnitDecl()->lookup(&identifier).empty() || cudaFacts().declares(name) ||
           llvm::any_of(llvm::make_second_range(unit_.trace.files), [&](const FileTrace& file) {
             return file.external && file.source->identifiers.contains(name);
           });
  }

  const ParsedUnit& unit_;
  ArrayRef<clang::Token> tokens_;
  const Statements& statements_;
  const Cascades& cascades_;
  ForeignNames foreign_;
  /// The tokens that Clang resolved, or gave an error for.
  llvm::DenseSet<SourceLocation> judged_;
  llvm::DenseSet<StringRef> declared_;
  llvm::DenseSet<const IdentifierInfo*> typeParameters_;
};

}  // namespace

std::vector<ClangDiagnostic> findUndeclaredNames(const ParsedUnit& unit, const Nodes& nodes, const Usage& usage,
                                                 const Statements& statements, const Cascades& cascades) {
  return NameChecker(unit, nodes, usage, statements, cascades).run();
}

}  // namespace cuvet
