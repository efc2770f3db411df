#include "facts/hip.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const PassSet hip = onHip(context);
  if (hip.empty()) return;
  const PassSet withFacts = context.passes.whereTarget(
      [](const Target& target) { return hipFacts().releases().back() >= target.version.release(); });
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    const bool isJudged = !name.contains("::") || name.starts_with("nvcuda::");
    if (use.use->family != &cudaFacts() || !isJudged || takesLaneMask(name) || name.starts_with("operator")) continue;
    // A project that maps CUDA's names to HIP's by itself has done so with macros, which leave no use behind.
    const ReleaseSet having = hipReleasesWithNameFor(name);
    const PassSet lacking = hip - context.passes.having(hipFacts(), having);
    const std::string message = having.empty()
                                    ? fmt("HIP has nothing for `{0}`", name)
                                    : fmt("this HIP has nothing for `{0}`; it is in {1}", name, describeRocm(having));
    const bool isCertain = context.unit.dialect.rocm || (use.call != nullptr && startsWithAny(name, {"__", "cuda"}));
    if (isCertain) context.report(use, lacking & withFacts, message);
    context.report(use, isCertain ? lacking - withFacts : lacking, message).severity = Severity::Warning;
  }
}

const AstRule kRule("no-hip-counterpart", check);

}  // namespace
}  // namespace cuvet
