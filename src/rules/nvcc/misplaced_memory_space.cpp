#include "parse/spaces.h"
#include "rules/constructs.h"

namespace cuvet {
namespace {

using namespace clang;

/// Where a declaration stands: as the constructs name it, and in words.
struct Site {
  StringRef construct;
  StringRef words;
};

std::optional<Site> siteOf(const VarDecl& variable) {
  if (isa<ParmVarDecl>(variable)) return Site{"parameter", "a parameter"};
  if (variable.isStaticDataMember()) return Site{"static-member", "a static data member"};
  const FunctionDecl* function = functionHolding(variable);
  if (function == nullptr || variable.hasExternalStorage() || function->isConstexpr()) return std::nullopt;
  const Spaces spaces = spacesOf(*function);
  if (spaces.runsOnDevice()) {
    // `__device__ __shared__` is `__shared__`.
    if (spaces.host || variable.isStaticLocal() || hasSpace(variable, "shared")) return std::nullopt;
    return Site{"in-device-function", "a variable of a device function, unless that is static"};
  }
  // A plain lambda runs wherever Clang finds it called.
  if (functionAroundLambda(*function) != nullptr) return std::nullopt;
  return Site{variable.isStaticLocal() ? "static-in-host-function" : "in-host-function",
              "a variable of a host function"};
}

void check(AstContext& context) {
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& decl) {
    if (!decl.hasAttr<AnnotateAttr>() || !isJudged(decl)) return;
    const auto report = [&](StringRef space, const Site& site) {
      context.report(decl.getLocation(), refusing(context, fmt("{0}-{1}", space, site.construct)),
                     fmt("`__{0}__` cannot stand on {1}", space, site.words), functionHolding(decl));
    };
    const std::optional<Site> site = siteOf(decl);
    for (const StringRef space : {"device", "shared", "constant", "managed"}) {
      if (site && hasSpace(decl, space)) report(space, *site);
    }
    if (!hasSpace(decl, "managed")) return;
    if (decl.getType().isConstQualified()) report("managed", {"const", "a const variable"});
    if (decl.getType()->isReferenceType()) report("managed", {"reference", "a reference"});
  });
}

const AstRule kRule("misplaced-memory-space", check);

}  // namespace
}  // namespace cuvet
