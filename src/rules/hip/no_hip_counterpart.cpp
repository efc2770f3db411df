#include "facts/hip.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const PassSet hip = onHip(context);
  if (hip.empty()) return;
  const PassSet withFacts =
      context.passes.whereTarget([](const Target& target) { return target.version <= hipFacts().releases().back(); });
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    const bool isWarpSync = name.ends_with("_sync") && name.starts_with("__");
    const bool isJudged = !name.contains("::") || name.starts_with("nvcuda::");
    if (use.use->family != &cudaFacts() || !isJudged || isWarpSync || name.starts_with("operator") || hipNameFor(name))
      continue;
    // A project that maps CUDA's names to HIP's by itself has done so with macros, which leave no use behind.
    const std::string message = fmt("HIP {0} has nothing for `{1}`", hipFacts().releases().back().str(), name);
    const bool isCertain = use.call != nullptr && startsWithAny(name, {"__", "cuda"});
    if (isCertain) context.report(use, hip & withFacts, message);
    context.report(use, isCertain ? hip - withFacts : hip, message).severity = Severity::Warning;
  }
}

const AstRule kRule("no-hip-counterpart", check);

}  // namespace
}  // namespace cuvet
