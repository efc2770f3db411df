#include "engine/native_errors.h"

#include "engine/blame.h"
#include "engine/strictness.h"
#include "facts/knowledge.h"
#include "parse/diagnostics.h"

namespace cuvet {
namespace {

using Line = std::pair<std::string, unsigned>;

Line lineOf(const Location& place) { return {place.file, place.line}; }

class NativeAccountant {
 public:
  NativeAccountant(AstContext& context, const PassSet& members)
      : context_(context), unit_(context.unit), members_(members) {}

  std::vector<AccountedError> run(const std::deque<ProposedFinding>& reported) {
    std::vector<AccountedError> accounts;
    for (const ClangDiagnostic& diagnostic : unit_.diagnostics) {
      if (diagnostic.isError || mayBeError(unit_, diagnostic)) accounts.push_back({diagnostic, placeOf(diagnostic)});
    }
    dropRefutedProposals(accounts);
    for (const ProposedFinding& proposal : llvm::concat<const ProposedFinding>(reported, context_.proposals)) {
      if (proposal.finding.severity == Severity::Error) named_[lineOf(proposal.finding.location)] |= proposal.passes;
    }
    for (AccountedError& account : accounts) settle(account);
    return accounts;
  }

 private:
  SourceLocation placeOf(const ClangDiagnostic& error) const {
    if (const SourceLocation own = projectLocation(unit_, error); own.isValid()) return own;
    // A library's declaration may clash with one of the project's, and its function may be called from the wrong side.
    const auto note = llvm::find_if(error.related, [&](SourceLocation one) { return unit_.isInProject(one); });
    return note != error.related.end() ? *note : includedAt(unit_, error.location);
  }

  /// Its own, and those of the macro that spells it.
  std::set<Line> linesOf(const AccountedError& account) const {
    if (account.place.isInvalid()) return {};
    const clang::SourceManager& sources = unit_.sources();
    return {lineOf(unit_.locate(account.place)), lineOf(unit_.locate(sources.getSpellingLoc(account.place))),
            lineOf(unit_.locate(sources.getExpansionLoc(account.place)))};
  }

  void dropRefutedProposals(ArrayRef<AccountedError> accounts) {
    std::set<Line> faulty;
    for (const AccountedError& account : accounts) faulty.merge(linesOf(account));
    for (ProposedFinding& proposal : context_.proposals) {
      const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(proposal.finding.rule));
      if (proposal.finding.severity != Severity::Error || entry.needsOwnCompiler || entry.needsLinker) continue;
      if (faulty.contains(lineOf(proposal.finding.location))) {
        proposal.finding.evidence = Evidence::Derived;
      } else {
        proposal.passes = {};
      }
    }
  }

  static void explain(AccountedError& account, Explainer explainer, const PassSet& passes) {
    const PassSet fresh = passes - account.explained;
    if (!fresh.empty()) account.explanations.push_back({explainer, fresh});
    account.explained |= fresh;
  }

  /// DPC++ has built-in functions and attributes that Clang lacks, and an arm that asks for DPC++ may use them.
  bool mayNeedDpcpp(const AccountedError& account) const {
    return !unit_.dialect.rocm && (unit_.isTargeted(account.place) || account.error.name.starts_with("__"));
  }

  void settle(AccountedError& account) {
    const ClangDiagnostic& error = account.error;
    // Every other pass has a parse of its own.
    explain(account, Explainer::NotShown, context_.passes.all() - members_);
    if (!error.isError) {
      for (const Explanation& lenient : passesThatTolerate(context_, error))
        explain(account, lenient.explainer, lenient.passes);
    }
    for (const Line& line : linesOf(account)) explain(account, Explainer::Rule, named_[line]);
    if (!unit_.missingHeaders.empty() || context_.withMissingHeaders().contains(unit_.pass))
      explain(account, Explainer::MissingHeader, members_);
    const PassSet open = members_ - account.explained;
    // Without a part for the project, the error may be one that only cuvet's Clang has with these headers.
    const bool isProjects = concernsProject(unit_, error) || diagnosticName(error.id) == "err_pp_hash_error";
    if (open.empty() || account.place.isInvalid() || !isProjects || mayNeedDpcpp(account)) return;
    Finding finding = describeAs(unit_.dialect.rocm ? "error-on-hip" : "error-on-sycl", context_, error, account.place);
    finding.severity = Severity::Error;
    named_[lineOf(finding.location)] |= open;
    context_.proposals.push_back({std::move(finding), open});
    explain(account, Explainer::Rule, open);
  }

  AstContext& context_;
  const ParsedUnit& unit_;
  const PassSet& members_;
  std::map<Line, PassSet> named_;
};

}  // namespace

std::vector<AccountedError> accountForNativeErrors(AstContext& context, const std::deque<ProposedFinding>& reported,
                                                   const PassSet& members) {
  return NativeAccountant(context, members).run(reported);
}

}  // namespace cuvet
