#include "jobs/matrix/findings.h"

#include "compile/corroboration.h"
#include "facts/knowledge.h"
#include "facts/targets.h"
#include "support/files.h"

namespace cuvet {
namespace {

void addFailure(const Cell& cell, size_t target, Results& results) {
  const std::vector<Cause> causes = causesInOutput(cell.log, results.targets[target]);
  for (const Cell::Cause& error : cell.causes) {
    const auto known = llvm::find_if(
        causes, [&](const Cause& cause) { return cause.message == error.message && !cause.rule.empty(); });
    const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(known == causes.end() ? "compile-error" : known->rule));
    const LogPlace place = error.origin.file.empty() ? LogPlace{cell.file} : error.origin;
    results.findings.push_back({.rule = entry.name,
                                .evidence = Evidence::Compiled,
                                .location = {absolutePath(place.file), place.line, 1},
                                .message = error.message,
                                .help = known == causes.end() ? entry.help : known->help,
                                .targets = TargetSet::of(target),
                                .units = {{absolutePath(cell.file), TargetSet::of(target)}}});
  }
}

}  // namespace

Results asFindings(const MatrixResults& matrix, std::string root) {
  Results results{.root = std::move(root), .areCompiled = true};
  std::map<StringRef, size_t> positions;
  std::set<std::string> files;
  for (const Cell& cell : matrix.cells) {
    const auto [position, isNew] = positions.try_emplace(cell.target, results.targets.size());
    if (isNew)
      results.targets.push_back(
          llvm::expectedToOptional(expandTargets({cell.target})).value_or(std::vector{Target{cell.target}}).front());
    files.insert(absolutePath(cell.file));
    if (cell.result == Cell::Result::Fail) addFailure(cell, position->second, results);
    if (cell.result == Cell::Result::Unavailable)
      results.unanalyzed.push_back({absolutePath(cell.file), cell.reason, TargetSet::of(position->second)});
  }
  results.files.assign(files.begin(), files.end());
  for (const std::string& shard : matrix.missingShards)
    results.unanalyzed.push_back(
        {results.root, fmt("the results of shard {0} are missing", shard), TargetSet::below(results.targets.size())});
  mergeFindings(results.findings);
  mergeUnanalyzed(results.unanalyzed);
  for (Finding& finding : results.findings) finding.confirmedOn = finding.targets;
  return results;
}

}  // namespace cuvet
