#include "facts/limits.h"
#include "rules/api/advice.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const Family& facts = cudaFacts();
  for (const Availability& use : context.uses) {
    if (use.absent.empty() || use.use->family != &facts) continue;
    ReleaseSet having;
    for (const Declaration& declaration : use.use->declarations())
      having |= declaration.optIn && !context.trace.visibility.optsIn() ? ReleaseSet() : declaration.releases;
    if (having.empty()) continue;
    const Version first = facts.versionsOf(having).front();
    const PassSet later = use.absent & context.passes.whereTarget([&](const Target& target) {
      return target.cuda > first && target.cuda >= facts.releases().front();
    });
    if (later.empty()) continue;
    const ReleaseSet lacking = facts.all().from(having) - having;
    const bool cameBack = having.newest() > lacking.oldest();
    const std::string message =
        cameBack ? fmt("`{0}` is missing from CUDA {1}", use.use->name(), describeReleases(lacking))
                 : fmt("`{0}` was removed in CUDA {1}", use.use->name(), facts.versionsOf(lacking).front().str());
    advise(context, use, context.report(use, later, message));
  }
}

const AstRule kRule("removed-api", check);

}  // namespace
}  // namespace cuvet
