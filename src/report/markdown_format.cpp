#include "facts/target_names.h"
#include "report/formats.h"
#include "report/table.h"
#include "support/files.h"

namespace cuvet {
namespace {

void write(llvm::raw_ostream& out, const Results& results, SourceFiles&) {
  std::vector<Strings> rows = {{"Target", "Verdict", "Errors"}};
  for (const auto& [name, run] : runsByVerdict(results))
    rows.push_back({name, spelling(results.verdict(run.first())).str(), std::to_string(results.errorsOn(run.first()))});
  writeMarkdownTable(out << "## cuvet\n\n", rows);

  rows = {{"Severity", "Place", "Finding", "Targets", "Rule", "Evidence"}};
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note}) {
    for (const Finding& finding : results.findings) {
      if (finding.severity == severity)
        rows.push_back({spelling(severity).str(), describeLocation(finding.location), finding.message,
                        describeTargets(finding.targets, results.targets), finding.rule,
                        spelling(finding.evidence).str()});
    }
  }
  if (rows.size() > 1) writeMarkdownTable(out << "\n", rows);

  rows = {{"Not fully analysed", "Targets", "Reason"}};
  for (const Unanalyzed& entry : results.unanalyzed)
    rows.push_back({displayPath(entry.file), describeTargets(entry.targets, results.targets), entry.reason});
  if (rows.size() > 1) writeMarkdownTable(out << "\n", rows);
  for (const std::string& remark : results.remarks) out << "\nNote: " << markdownText(remark) << "\n";
}

const Format kFormat("markdown", write);

}  // namespace
}  // namespace cuvet
