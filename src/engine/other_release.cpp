#include "engine/other_release.h"

#include "parse/diagnostics.h"

namespace cuvet {
namespace {

bool hasKind(const Availability& use, StringRef kind) {
  return llvm::any_of(use.fitting, [&](const Declaration& one) { return one.kind == kind; });
}

/// The facts have functions of this name, and none of them takes the arguments.
bool fitsNoRelease(const Availability& use) {
  return use.call == nullptr && !use.use->calls.empty() && use.use->family == &cudaFacts();
}

/// C has no overloads, so there a call that does not fit has its error among the arguments.
bool isArgumentMismatch(unsigned id) {
  return startsWithAny(diagnosticName(id),
                       {"err_typecheck_call_too_", "err_typecheck_convert_", "ext_typecheck_convert_"});
}

/// The passes that fail at an #include of a header which their release lacks, and so never reach its names.
PassSet stoppedAtInclude(const Trace& trace) {
  PassSet stopped;
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.found.kind != FoundHeader::Kind::Toolkit) continue;
    stopped |=
        inclusion.passes - trace.passes.having(cudaFacts(), cudaFacts().releasesWithHeader(inclusion.found.name));
  }
  return stopped;
}

}  // namespace

OtherRelease::OtherRelease(const AstContext& context, const Statements& statements) : statements_(statements) {
  const Passes& passes = context.passes;
  std::map<Location, PassSet> reportedAt;
  for (const ProposedFinding& proposal : context.proposals) reportedAt[proposal.finding.location] |= proposal.passes;
  // Some rules report only the first use of a name.
  llvm::StringMap<PassSet> reported;
  std::vector<const Availability*> lacking;
  for (const Availability& use : context.uses) {
    if (!use.failsLocally || use.contradictsFacts || fitsNoRelease(use)) continue;
    lacking.push_back(&use);
    reported[use.use->name()] |= reportedAt[context.unit.locate(use.use->location)];
  }
  // HIP is taken to get CUDA's names translated, and its own rules judge that.
  const PassSet hip = passes.whereTarget([](const Target& target) { return !target.cuda; });
  const PassSet stopped = stoppedAtInclude(context.trace);
  for (const Availability* use : lacking) {
    const Family& family = *use->use->family;
    PassSet known = reported[use->use->name()] | use->wrongArch;
    if (&family == &cudaFacts()) known |= hip | stopped;
    for (const Declaration& declaration : use->fitting)
      known |= context.trace.visibility.passesThatSee(family, declaration);
    known = passes.wholeTargets(known);

    const auto last = statements.tokenAt(use->use->location);
    const auto first = statements.tokenAt(use->use->start);
    if (!first || !last) continue;
    for (size_t token = *first; token <= *last; ++token) {
      // A template calls it once for each instantiation, and each must be accounted for.
      const auto [entry, isNew] = names_.try_emplace(token, known);
      if (!isNew) entry->second &= known;
    }
    const bool isType = hasKind(*use, "type");
    gaps_.push_back({use->use->location, isType || hasKind(*use, "macro"), isType ? use->use->name() : ""});
  }
}

PassSet OtherRelease::passesFor(const ClangDiagnostic& error) const {
  const auto token = statements_.tokenAt(error.location);
  if (!token) return {};
  if (const auto name = names_.find(*token); name != names_.end()) return name->second;
  const auto call = statements_.opening(*token);
  return call && isArgumentMismatch(error.id) ? names_.lookup(*call - 1) : PassSet();
}

}  // namespace cuvet
