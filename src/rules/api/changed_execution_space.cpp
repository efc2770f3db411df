#include "facts/limits.h"
#include "parse/spaces.h"
#include "rules/api/advice.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  for (const Availability& use : context.uses) {
    if (use.wrongSide.empty()) continue;
    const bool fromHost = spacesOf(*use.call->place.function).host;
    ReleaseSet allowing;
    for (const Declaration& declaration : use.fitting)
      allowing |= (fromHost ? declaration.host : declaration.device) ? declaration.releases : ReleaseSet();
    Finding& finding = context.report(use, use.wrongSide,
                                      fmt("{0} can be called from {1} code only in CUDA {2}", describeUse(use),
                                          fromHost ? "host" : "device", describeReleases(allowing)));
    finding.help = fmt("call it from {0} code, or keep it to those releases with `#if CUDART_VERSION`",
                       fromHost ? "device" : "host");
    if (fromHost && use.use->name().starts_with("__h")) finding.help += "; on the host, convert to float";
    advise(context, use, finding);
  }
}

const AstRule kRule("changed-execution-space", check);

}  // namespace
}  // namespace cuvet
