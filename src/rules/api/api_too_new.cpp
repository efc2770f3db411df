#include "facts/limits.h"
#include "rules/api/advice.h"
#include "rules/arch/ptx_faults.h"

namespace cuvet {
namespace {

void checkPtx(AstContext& context) {
  for (const PtxFault& fault : context.shared(findPtxFaults)) {
    context.report(
        fault.location, fault.releaseTooOld,
        fmt("PTX `{0}` is only in CUDA {1}", fault.feature->name(), describeReleases(fault.feature->releases())),
        fault.function);
  }
}

void check(AstContext& context) {
  checkPtx(context);
  for (const Availability& use : context.uses) {
    if (use.absent.empty()) continue;
    const Family& facts = *use.use->family;
    const StringRef name = use.use->name();
    ReleaseSet having;
    for (const Declaration& declaration : use.use->declarations())
      having |= declaration.optIn && !context.trace.visibility.optsIn() ? ReleaseSet() : declaration.releases;
    if (having.empty()) {
      // The parse has the last word: the facts know only some of the macros that enable a name.
      if (!use.use->foundLocally)
        context.report(use, use.absent, fmt("`{0}` needs C++20 or a macro that enables it", name)).help =
            "compile with -std=c++20";
      continue;
    }
    const Version oldest = facts.versionsOf(having).front();
    if (&facts != &cudaFacts()) {
      const PassSet older = context.passes.whereTarget(
          [&](const Target& target) { return target.host == Host::Gcc && target.hostVersion < oldest; });
      // Behind a feature test, whose outcome the facts do not record, its absence has been thought of.
      const auto [id, offset] = context.unit.sources().getDecomposedExpansionLoc(use.use->location);
      const FileTrace* file = context.unit.projectFileAt(context.unit.sources().getLocForStartOfFile(id));
      const PassSet undecided = file != nullptr ? file->doubtful[file->source->directivesBefore(offset)] : PassSet();
      context
          .report(use, (use.absent & older) - undecided,
                  fmt("`{0}` needs the standard library of GCC {1}", name, oldest.str()))
          .help = fmt("require GCC {0} or later", oldest.str());
      continue;
    }
    const Version first = oldest == facts.releases().front() ? addedBeforeFacts(name).value_or(oldest) : oldest;
    const PassSet earlier = context.passes.whereTarget([&](const Target& target) { return target.cuda < first; });
    context.report(use, use.absent & earlier, fmt("`{0}` needs CUDA {1}", name, first.str())).help =
        fmt("guard it with `#if CUDART_VERSION >= {0}`, or require CUDA {1}", (first.major * 1000) + (first.minor * 10),
            first.str());
  }
}

const AstRule kRule("api-too-new", check);

}  // namespace
}  // namespace cuvet
