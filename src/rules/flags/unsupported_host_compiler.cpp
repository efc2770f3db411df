#include "facts/limits.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void check(SourceContext& context) {
  if (context.command.language != Language::Cuda) return;
  for (const size_t index : context.passes.nvcc - context.passes.device) {
    const Target& target = *context.passes[index].target;
    const ReleaseLimits& limits = limitsOf(target.version);
    const VersionRange& range = limits.hostRange(target.host);
    if (!limits.known || range.contains(target.hostVersion)) continue;
    const StringRef host = std::array{"GCC", "MSVC", "Clang"}[static_cast<size_t>(target.host)];
    const bool tooOld = range.first && target.hostVersion < *range.first;
    const std::string limit = (tooOld ? range.first : range.last).value_or(Version()).str();
    Finding& finding =
        context.reportFlag(std::nullopt, PassSet::of(index),
                           fmt("this CUDA release takes {0} {1} or {2}", host, limit, tooOld ? "newer" : "older"));
    finding.evidence = limits.evidence;
    // The override silences the check, but the pair often fails in the standard headers all the same.
    if (context.command.has("allow-unsupported-compiler")) finding.severity = Severity::Warning;
  }
}

const SourceRule kRule("unsupported-host-compiler", check);

}  // namespace
}  // namespace cuvet
