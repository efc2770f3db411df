#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

const MemberExpr* memberTemplateCalledBy(const Expr* expression) {
  const auto* call =
      dyn_cast_or_null<CXXMemberCallExpr>(expression != nullptr ? expression->IgnoreUnlessSpelledInSource() : nullptr);
  const auto* member = call != nullptr ? dyn_cast<MemberExpr>(call->getCallee()) : nullptr;
  return member != nullptr && member->hasExplicitTemplateArgs() ? member : nullptr;
}

void check(AstContext& context) {
  const PassSet affected =
      context.passes.whereTarget([](const Target& target) { return target.isMsvc() && target.version.major >= 12; });
  if (affected.empty() || context.command.language != Language::Cuda) return;
  context.nodes.forEach<MemberExpr>([&](const MemberExpr& member, const Place& place) {
    if (!place.isInPattern() || !member.hasExplicitTemplateArgs() || member.hasTemplateKeyword()) return;
    const auto* object = dyn_cast<DeclRefExpr>(member.getBase()->IgnoreParenImpCasts());
    const auto* local = object != nullptr ? dyn_cast<VarDecl>(object->getDecl()) : nullptr;
    if (local == nullptr || !local->isLocalVarDecl() || local->getType()->getContainedAutoType() == nullptr ||
        memberTemplateCalledBy(local->getInit()) == nullptr)
      return;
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
