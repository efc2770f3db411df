#include "jobs/check/fixing.h"

#include "engine/error_book.h"
#include "jobs/check/build_proof.h"
#include "jobs/check/compile_proof.h"
#include "jobs/check/meaning_proof.h"
#include "jobs/check/readers.h"

namespace cuvet {
namespace {

/// Fixes that overlap wait for the next round, and one fix can uncover another fault.
constexpr int kRoundLimit = 8;

/// The dropped fixes of one round, by reason.
using Refusals = llvm::MapVector<std::string, std::vector<Finding*>, std::map<std::string, unsigned>>;

class Fixer {
 public:
  Fixer(Engine& engine, Project& project, const Selection& selection, const FixOptions& options)
      : engine_(engine), onDisk_(project), edited_(project), selection_(selection), options_(options) {}

  Expected<Fixing> run(Results results) {
    Fixing fixing{Transaction(onDisk_.files, onDisk_.boundary), std::move(results)};
    for (int round = 0; round < kRoundLimit; ++round) {
      Refusals refusals;
      auto kept = runRound(fixing, refusals, /*inScripts=*/false);
      const bool turnsToScripts = kept && *kept == 0;
      if (turnsToScripts) kept = runRound(fixing, refusals, /*inScripts=*/true);
      if (!kept) return kept.takeError();
      if (*kept == 0) {
        // A fix that was dropped beside others has now had its try alone.
        withdraw(refusals, fixing.remarks);
        break;
      }
      fixing.fixed += *kept;
      if (!options_.followsUp) break;
      edited_.files = fixing.transaction.files();
      if (turnsToScripts) {
        if (Error error = loadProject(selection_, edited_.files).moveInto(edited_)) return error;
      }
      if (Error error = checkProject(engine_, edited_).moveInto(fixing.results)) return error;
    }
    return fixing;
  }

 private:
  Expected<size_t> runRound(Fixing& fixing, Refusals& refusals, bool inScripts) {
    std::vector<Finding*> findings;
    std::vector<Change> changes;
    for (Finding& finding : fixing.results.findings) {
      if (!finding.fix || (!finding.fix->isSafe() && !options_.unsafe)) continue;
      if (isBuildFile(finding.fix->edits.front().file) != inScripts) continue;
      findings.push_back(&finding);
      changes.push_back(finding.fix->edits);
    }
    auto outcomes = fixing.transaction.propose(changes, [&](Attempt& attempt) {
      if (inScripts) return proveScripts(fixing.results, attempt, findings);
      return prove(EditedText(fixing.transaction.files(), attempt, changes), attempt, findings, fixing.remarks);
    });
    if (!outcomes) return outcomes.takeError();
    size_t kept = 0;
    for (const auto [outcome, finding] : llvm::zip(*outcomes, findings)) {
      if (outcome.kind == Outcome::Kind::Kept) ++kept;
      if (outcome.kind == Outcome::Kind::Dropped) refusals[outcome.reason].push_back(finding);
    }
    return kept;
  }

  Expected<std::vector<UnitResult>> analyse(SourceFiles& files, ArrayRef<const Unit*> units) {
    // The results point into the files, which must therefore keep what is read.
    std::swap(edited_.files, files);
    auto results = engine_.analyse(edited_, units, Purpose::Proof);
    std::swap(edited_.files, files);
    return results;
  }

  Expected<std::vector<Objection>> prove(const EditedText& text, const Attempt& attempt,
                                         ArrayRef<const Finding*> findings, Strings& remarks) {
    if (!readers_) readers_.emplace(onDisk_, selection_, engine_.firstEnvironment().headers);
    auto units = readers_->of(attempt.edits.files());
    auto before = units ? analyse(text.before(), *units) : units.takeError();
    auto after = before ? analyse(text.after(), *units) : before.takeError();
    if (!after) return after.takeError();

    std::vector<Objection> objections;
    for (const auto [old, fresh] : llvm::zip(*before, *after))
      objectToNewErrors(text, old, fresh, onDisk_.targets, objections);
    objectToRemainingFindings(text, findings, attempt.changes, *after, objections);
    for (const auto [old, fresh] : llvm::zip(*before, *after)) objectToNewMeanings(text, old, fresh, objections);
    if (!objections.empty() || !options_.compile) return objections;
    if (Error error = objectToFailedCompiles(text, onDisk_, *before, *options_.compile, objections, remarks))
      return error;
    return objections;
  }

  /// An edit of a script changes the commands, so the whole project is read and checked anew.
  Expected<std::vector<Objection>> proveScripts(const Results& before, const Attempt& attempt,
                                                ArrayRef<const Finding*> findings) {
    auto project = loadProject(selection_, attempt.files);
    auto after = project ? checkProject(engine_, *project) : project.takeError();
    if (!after) return after.takeError();
    return objectToScriptEdits(before, *after, findings, attempt.changes);
  }

  static void withdraw(const Refusals& refusals, Strings& remarks) {
    constexpr size_t kRemarkLimit = 20;
    size_t unlisted = 0;
    for (const auto [index, refusal] : llvm::enumerate(refusals)) {
      const auto& [reason, findings] = refusal;
      for (Finding* finding : findings) {
        finding->fix.reset();
        finding->help += fmt(". Its fix was not made: {0}", reason);
      }
      if (index >= kRemarkLimit) {
        unlisted += findings.size();
        continue;
      }
      const std::string others = findings.size() > 1 ? " and " + plural(findings.size() - 1, "other finding") : "";
      remarks.push_back(fmt("did not fix {0} at {1}{2}: {3}", findings.front()->rule,
                            describeLine(findings.front()->location), others, reason));
    }
    if (unlisted > 0)
      remarks.push_back(fmt("did not fix {0}; the help of each says why", plural(unlisted, "more finding")));
  }

  Engine& engine_;
  Project& onDisk_;
  /// The same project, with the edits that have been kept.
  Project edited_;
  const Selection& selection_;
  const FixOptions& options_;
  std::optional<Readers> readers_;
};

}  // namespace

Detail detailFor(const FixOptions& options) { return options.unsafe ? Detail::Errors : Detail::Meaning; }

Expected<Fixing> fixProject(Engine& engine, Project& project, const Selection& selection, Results results,
                            const FixOptions& options) {
  return Fixer(engine, project, selection, options).run(std::move(results));
}

}  // namespace cuvet
