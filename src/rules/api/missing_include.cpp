#include "facts/limits.h"
#include "rules/api/advice.h"
#include "rules/api/header_left_out.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

/// Where an included header is itself absent, that is the fault to report.
PassSet withAbsentHeaders(const AstContext& context) {
  PassSet affected = context.withMissingHeaders();
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (inclusion.found.kind == FoundHeader::Kind::Toolkit) {
      affected |=
          inclusion.passes - context.passes.having(cudaFacts(), cudaFacts().releasesWithHeader(inclusion.found.name));
    }
    if (inclusion.found.kind == FoundHeader::Kind::OtherVendor) affected |= inclusion.passes;
  }
  return affected;
}

void reportLateInclusion(AstContext& context, const Availability& use, PassSet where) {
  const ArrayRef<const ClangDiagnostic*> diagnostics = context.diagnosticsAt(use.use->location);
  const auto* refusal = llvm::find_if(diagnostics, [](const ClangDiagnostic* one) { return one->isError; });
  if (refusal == diagnostics.end()) return;
  const Inclusion& inclusion = *use.lateInclusion;
  context.claim(use.use->location, where & inclusion.passes);
  // Clang includes some headers before the first line.
  where = (where & inclusion.passes) - Visibility(context.passes).passesThatSee(cudaFacts(), use.use->name());
  // MSVC may look a template's names up only when it is instantiated.
  if (!(*refusal)->instantiations.empty()) where -= context.passes.windows;
  const std::string header = cudaFacts().supplier(use.fitting, cudaFacts().all()).value_or(inclusion.found.name);
  Finding& finding = context.report(use, where, fmt("`{0}` is used before <{1}> is included", use.use->name(), header));
  finding.notes.push_back({inclusion.from->locate(*inclusion.directive), "included later at"});
  finding.help = fmt("include <{0}> first", header);
}

void check(AstContext& context) {
  checkHeadersLeftOutByClang(context);
  // What HIP's and SYCL's own headers bring in is not among the facts.
  const PassSet excused = withAbsentHeaders(context) | context.passes.whereTarget([](const Target& target) {
    return !target.cuda || target.compiler == Compiler::Dpcpp;
  });
  std::map<std::pair<StringRef, std::string>, PassSet> reported;
  for (const Availability& use : context.uses) {
    if (use.lateInclusion != nullptr) reportLateInclusion(context, use, context.passes.all() - excused);
    if (use.notIncluded.empty() || use.contradictsFacts) continue;
    // One line mends every use in a file, so the first use stands for them all.
    PassSet& known = reported[{use.use->name(), context.unit.locate(use.use->location).file}];
    const PassSet failing = (use.notIncluded & context.unit.liveAt(use.use->location)) - excused - known;
    if (failing.empty()) continue;
    known |= failing;
    const Family& family = *use.use->family;
    auto header = family.supplier(use.fitting, family.all());
    if (!header) continue;
    if (context.command.language == Language::C && &family != &cudaFacts() && header->starts_with("c") &&
        !header->ends_with(".h"))
      header = header->substr(1) + ".h";
    Finding& finding = context.report(use, failing, fmt("`{0}` is used without <{1}>", use.use->name(), *header));
    const bool isEverywhere = (context.passes.coveredBy(family) & context.unit.liveAt(use.use->location))
                                  .isSubsetOf(context.passes.having(family, family.releasesWithHeader(*header)));
    if (isEverywhere) finding.fix = includeHeader(context, use.use->location, *header);
    finding.help = fmt("add `#include <{0}>`; other headers bring it in with some toolchains only", *header);
  }
}

const AstRule kRule("missing-include", check);

}  // namespace
}  // namespace cuvet
