#include "facts/limits.h"
#include "rules/api/advice.h"

namespace cuvet {
namespace {

bool deprecationIsFatal(const CompileCommand& command) {
  if (command.has("Wno-deprecated-declarations") || command.has("disable-warnings") ||
      command.hasHostFlag("Wno-deprecated-declarations") || command.hasHostFlag("Wno-error=deprecated-declarations")) {
    return false;
  }
  return command.promotesWarning("deprecated-declarations") || command.hasHostFlag("Werror") ||
         command.hasHostFlag("Werror=deprecated-declarations");
}

/// Projects that build with -Werror often silence single warnings by pragma, which is not followed.
bool silencesWarnings(const AstContext& context) {
  return context.projectMentions(
      {"diag_suppress", "Wdeprecated", "_NO_DEPRECATION_WARNING", "DISABLE_CUSPARSE_DEPRECATED"});
}

void check(AstContext& context) {
  const CompileCommand& command = context.command;
  const bool fatal = deprecationIsFatal(command);
  if (command.has("Wno-deprecated-declarations") || command.hasHostFlag("Wno-deprecated-declarations")) return;
  for (const Availability& use : context.uses) {
    if (use.deprecated.empty()) continue;
    const PassSet live = context.unit.liveAt(use.use->location);
    // Beside an error for the same name, or behind a guard that already keeps it from later releases, it is noise.
    const bool failsSomewhere = !(use.absent | use.noOverload | use.wrongArch).empty();
    if (!fatal && failsSomewhere) continue;
    if (!fatal && context.unit.isTargeted(use.use->location) &&
        !live.intersects(context.passes.having(cudaFacts(), cudaFacts().exactly(cudaFacts().releases().back()))) &&
        use.fittingReleases() != cudaFacts().all()) {
      continue;
    }
    ReleaseSet releases;
    for (const Declaration& declaration : use.fitting)
      releases |= declaration.deprecated ? declaration.releases : ReleaseSet();
    if (releases.empty()) continue;
    Finding& finding = context.report(use, use.deprecated,
                                      fmt("`{0}` is deprecated in CUDA {1}{2}", use.use->name(),
                                          describeReleases(releases), fatal ? ", and warnings are errors" : ""));
    if (!fatal || command.origin != CompileCommand::Origin::Given || context.shared(silencesWarnings))
      finding.severity = Severity::Warning;
    finding.help =
        fmt("move to its replacement (`cuvet api {0}`), or pass -Wno-deprecated-declarations", use.use->name());
    advise(context, use, finding);
  }
}

const AstRule kRule("deprecated-api", check);

}  // namespace
}  // namespace cuvet
