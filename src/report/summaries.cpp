#include "facts/target_names.h"
#include "report/formats.h"
#include "report/table.h"
#include "support/json.h"

namespace cuvet {

std::string messageWithTargets(const Finding& finding, const Results& results) {
  return fmt("{0} ({1}{2})", finding.message, describeTargets(finding.targets, results.targets),
             finding.evidence == Evidence::Reported ? "; from public reports" : "");
}

std::vector<std::pair<std::string, TargetSet>> runsByVerdict(const Results& results) {
  std::vector<std::tuple<Verdict, size_t, size_t>> states;
  states.reserve(results.targets.size());
  for (size_t index = 0; index < results.targets.size(); ++index)
    states.emplace_back(results.verdict(index), results.errorsOn(index), results.hiddenErrorsOn(index));
  return targetRuns(TargetSet::below(states.size()), results.targets,
                    [&](size_t a, size_t b) { return states[a] == states[b]; });
}

void writeStatistics(llvm::raw_ostream& out, const Results& results, bool asJson) {
  struct Count {
    std::string rule;
    size_t errors = 0;
    size_t warnings = 0;
    size_t fixable = 0;
  };
  std::map<std::string, Count> byRule;
  for (const Finding& finding : results.findings) {
    Count& count = byRule.try_emplace(finding.rule, finding.rule).first->second;
    ++(finding.severity == Severity::Error ? count.errors : count.warnings);
    count.fixable += static_cast<size_t>(finding.fix.has_value());
  }
  auto counts = llvm::to_vector(llvm::make_second_range(byRule));
  llvm::stable_sort(counts,
                    [](const Count& a, const Count& b) { return a.errors + a.warnings > b.errors + b.warnings; });
  llvm::json::Array entries;
  std::vector<Strings> rows = {{"Rule", "Errors", "Warnings", "Fixable"}};
  for (const auto& [rule, errors, warnings, fixable] : counts) {
    entries.push_back(
        llvm::json::Object{{"rule", rule}, {"errors", errors}, {"warnings", warnings}, {"fixable", fixable}});
    rows.push_back({rule, std::to_string(errors), std::to_string(warnings), std::to_string(fixable)});
  }
  if (asJson)
    return writeJsonDocument(
        out, llvm::json::Object{{"statistics", std::move(entries)}, {"unanalyzed", results.unanalyzed.size()}});
  writeTable(out, rows);
  if (!results.unanalyzed.empty()) out << "\nNot everything was analysed; run without --statistics to see why.\n";
}

}  // namespace cuvet
