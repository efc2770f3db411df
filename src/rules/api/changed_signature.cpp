#include "facts/limits.h"
#include "rules/api/advice.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  for (const Availability& use : context.uses) {
    if (use.noOverload.empty()) continue;
    Finding& finding = context.report(
        use, use.noOverload,
        fmt("`{0}` takes these arguments only in CUDA {1}", use.use->name(), describeReleases(use.fittingReleases())));
    Strings others;
    for (const Declaration& declaration : use.use->declarations()) {
      if (!declaration.isFunction() || declaration.releases.isSubsetOf(use.fittingReleases())) continue;
      std::string parameters = declaration.detail.str();
      std::ranges::replace(parameters, ';', ',');
      llvm::erase(parameters, '=');
      if (!declaration.detail.contains('?')) appendUnique(others, parameters);
    }
    const std::string forms = others.empty() || others.size() > 2
                                  ? fmt("`cuvet api {0}` lists its forms", use.use->name())
                                  : fmt("other releases take {0}", joinProse(others, "or"));
    finding.help = fmt("{0}; choose between them with `#if CUDART_VERSION`", forms);
    advise(context, use, finding);
  }
}

const AstRule kRule("changed-signature", check);

}  // namespace
}  // namespace cuvet
