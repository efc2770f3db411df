#include "facts/hip.h"
#include "facts/limits.h"
#include "facts/replacements.h"
#include "rules/rule.h"

namespace cuvet {
namespace {

void checkToolkitHeader(SourceContext& context, const Inclusion& inclusion, const PassSet& reaching) {
  const std::string& name = inclusion.found.name;
  const Location location = inclusion.from->locate(*inclusion.directive);
  const ReleaseSet having = cudaFacts().releasesWithHeader(name);
  const PassSet lacking =
      (reaching & context.passes.coveredBy(cudaFacts())) - context.passes.having(cudaFacts(), having);
  Finding& finding =
      context.report(location, lacking, fmt("<{0}> is only in CUDA {1}", name, describeReleases(having)));
  if (const auto replacement = replacementFor(name)) {
    finding.help = replacement->advice;
    if (cudaFacts().releasesWithHeader(replacement->spelling) == cudaFacts().all())
      finding.fix = renameHeader(inclusion, replacement->spelling, replacement->safeBecause);
  }
}

/// THC has a rule of its own.
void checkTorchHeader(SourceContext& context, const Inclusion& inclusion, const PassSet& reaching) {
  const std::string& name = inclusion.found.name;
  if (!startsWithAny(name, {"torch/", "ATen/", "c10/", "caffe2/"})) return;
  for (const SuppliedLibrary& library : context.command.libraries) {
    if (library.part.name != "torch") continue;
    context
        .report(inclusion.from->locate(*inclusion.directive), reaching, fmt("this version of torch has no <{0}>", name))
        .help =
        fmt("`cuvet api {0}` lists the versions that have it; guard it with `__has_include`, or require one of those",
            name);
  }
}

void checkRocmHeader(SourceContext& context, const Inclusion& inclusion, const PassSet& reaching) {
  const std::string& name = inclusion.found.name;
  const ReleaseSet having = hipFacts().releasesWithHeader(name);
  if (!context.command.hasLibrary("rocm") || having.empty()) return;
  context
      .report(inclusion.from->locate(*inclusion.directive), reaching,
              fmt("<{0}> is in {1}, and not in this release", name, describeRocm(having)))
      .help = "guard it with `__has_include`";
}

void check(SourceContext& context) {
  for (const Inclusion& inclusion : context.trace.inclusions) {
    const FileTrace& from = *context.trace.find(inclusion.from);
    if (from.external || inclusion.directive == nullptr) continue;
    const PassSet reaching = inclusion.passes & from.reaching(*inclusion.directive);
    const std::string& name = inclusion.found.name;
    if (inclusion.found.kind == FoundHeader::Kind::Toolkit) checkToolkitHeader(context, inclusion, reaching);
    if (inclusion.found.kind == FoundHeader::Kind::Missing) checkTorchHeader(context, inclusion, reaching);
    if (inclusion.found.kind == FoundHeader::Kind::OtherVendor) checkRocmHeader(context, inclusion, reaching);
    if (inclusion.found.kind == FoundHeader::Kind::Standard) {
      const ReleaseSet having = libstdcxxFacts().releasesWithHeader(name);
      const PassSet gcc = context.passes.whereTarget(
          [](const Target& target) { return target.host == Host::Gcc && target.hostVersionNamed; });
      const std::string oldest = libstdcxxFacts().versionsOf(having).front().str();
      context
          .report(inclusion.from->locate(*inclusion.directive),
                  (reaching & gcc) - context.passes.having(libstdcxxFacts(), having),
                  fmt("<{0}> needs the standard library of GCC {1}", name, oldest))
          .help = fmt("require GCC {0} or later", oldest);
    }
    if (inclusion.found.kind != FoundHeader::Kind::Project &&
        (name.ends_with("mmintrin.h") || isOneOf(name, {"x86intrin.h", "cpuid.h"}))) {
      const PassSet arm = context.passes.whereTarget([](const Target& target) { return target.aarch64; });
      context
          .report(inclusion.from->locate(*inclusion.directive), reaching & arm, fmt("<{0}> exists only for x86", name))
          .help = "put it, and what needs it, under `#if defined(__x86_64__) || defined(_M_X64)`";
    }
    if (inclusion.found.kind == FoundHeader::Kind::Windows && isSurelyWindowsHeader(inclusion.written)) {
      context
          .report(inclusion.from->locate(*inclusion.directive), reaching - context.passes.windows,
                  fmt("<{0}> exists only on Windows", name))
          .help = "put it, and what needs it, under `#ifdef _WIN32`";
    }
  }
}

const SourceRule kRule("unavailable-header", check);

}  // namespace
}  // namespace cuvet
