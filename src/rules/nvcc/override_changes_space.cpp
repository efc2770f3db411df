#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  context.nodes.forEachDecl<CXXMethodDecl>([&](const CXXMethodDecl& method) {
    if (!method.isFirstDecl() || !isJudged(method) || isa<CXXDestructorDecl>(method) || method.isDefaulted() ||
        method.isConstexpr())
      return;
    const Spaces own = spacesOf(method);
    for (const CXXMethodDecl* base : method.overridden_methods()) {
      const Spaces inherited = spacesOf(*base);
      if (base->isDefaulted() || base->isConstexpr() || (own.host == inherited.host && own.device == inherited.device))
        continue;
      context.report(method.getLocation(), refusing(context, "override-changes-space"),
                     fmt("`{0}` does not have the execution spaces of `{1}`, which it overrides",
                         method.getQualifiedNameAsString(), base->getQualifiedNameAsString()));
    }
  });
}

const AstRule kRule("override-changes-space", check);

}  // namespace
}  // namespace cuvet
