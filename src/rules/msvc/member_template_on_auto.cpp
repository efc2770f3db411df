#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// In a template, the front end does not work out what a member template of another object returns, nor the type of
/// anything that is computed from that.
class UnknownTypes {
 public:
  bool has(const Stmt* code) {
    if (code == nullptr ||
        isa<ExplicitCastExpr, CXXTemporaryObjectExpr, UnaryExprOrTypeTraitExpr, LambdaExpr, CXXNewExpr>(code))
      return false;
    if (const auto* name = dyn_cast<DeclRefExpr>(code)) return has(dyn_cast<VarDecl>(name->getDecl()));
    const auto* member = dyn_cast<MemberExpr>(code);
    if (member != nullptr && member->hasExplicitTemplateArgs() &&
        !isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()))
      return true;
    return llvm::any_of(code->children(), [&](const Stmt* part) { return has(part); });
  }

 private:
  bool has(const VarDecl* local) {
    if (local == nullptr || !local->isLocalVarDecl() || local->getType()->getContainedAutoType() == nullptr)
      return false;
    if (locals_.try_emplace(local, false).second) {
      const bool isUnknown = has(local->getInit());
      locals_[local] = isUnknown;
    }
    return locals_[local];
  }

  llvm::DenseMap<const VarDecl*, bool> locals_;
};

/// `a.f<1>(x)` also reads as two comparisons, and is read again when the template is instantiated.
bool readsAsComparisons(const AstContext& context, const MemberExpr& member) {
  const auto isValue = [](const TemplateArgumentLoc& one) {
    return one.getArgument().getKind() == TemplateArgument::Expression;
  };
  const auto close = context.tokenIndex(member.getRAngleLoc());
  if (member.getNumTemplateArgs() == 0 || !llvm::all_of(member.template_arguments(), isValue)) return false;
  if (!close) return true;
  const ArrayRef<clang::Token> call = ArrayRef(context.unit.tokens).drop_front(*close + 1);
  int depth = 0;
  for (size_t index = 0; index + 1 < call.size(); ++index) {
    if (call[index].isOneOf(tok::l_paren, tok::l_brace, tok::l_square)) ++depth;
    if (call[index].isOneOf(tok::r_paren, tok::r_brace, tok::r_square)) --depth;
    const clang::Token& next = call[index + 1];
    if (depth == 0) return !next.isOneOf(tok::period, tok::arrow);
    if (depth == 1 && call[index].isOneOf(tok::l_paren, tok::comma) && next.isOneOf(tok::l_brace, tok::r_paren))
      return false;
  }
  return true;
}

/// In an initialiser, a comma between the arguments would begin another declarator.
llvm::DenseSet<const Expr*> calleesInInitialisers(const AstContext& context) {
  llvm::DenseSet<const Expr*> callees;
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    if (!variable.hasInit() || variable.getInitStyle() != VarDecl::CInit) return;
    if (const auto* call = dyn_cast<CallExpr>(variable.getInit()->IgnoreUnlessSpelledInSource()))
      callees.insert(call->getCallee());
  });
  return callees;
}

void check(AstContext& context) {
  const PassSet affected =
      context.passes.whereTarget([](const Target& target) { return target.isMsvc() && target.version.major >= 12; });
  if (affected.empty() || context.command.language != Language::Cuda) return;
  UnknownTypes unknown;
  context.nodes.forEach<MemberExpr>([&](const MemberExpr& member, const Place& place) {
    if (!place.isInPattern() || !member.hasExplicitTemplateArgs() || member.hasTemplateKeyword() ||
        !unknown.has(member.getBase()))
      return;
    const bool splitsDeclaration =
        member.getNumTemplateArgs() > 1 && context.shared(calleesInInitialisers).contains(&member);
    if (!splitsDeclaration && readsAsComparisons(context, member)) return;
    context
        .report(
            member.getMemberLoc(), affected,
            fmt("nvcc with MSVC does not see that `{0}` is a template here", member.getMemberDecl()->getNameAsString()))
        .fix = insertBefore(context, member.getMemberLoc(), "template ", "the name is a template already");
  });
}

const AstRule kRule("member-template-on-auto", check);

}  // namespace
}  // namespace cuvet
