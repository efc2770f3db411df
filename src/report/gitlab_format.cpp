#include "project/fingerprints.h"
#include "report/formats.h"
#include "report/repository.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

json::Value issue(StringRef rule, StringRef description, StringRef severity, StringRef fingerprint, StringRef path,
                  unsigned line) {
  return json::Object{
      {"check_name", rule.str()},
      {"description", jsonText(description)},
      {"severity", severity},
      {"fingerprint", fingerprint.str()},
      {"location", json::Object{{"path", jsonText(path)}, {"lines", json::Object{{"begin", std::max(line, 1U)}}}}}};
}

void write(llvm::raw_ostream& out, const Results& results, SourceFiles& files) {
  const Repository repository(results.root);
  json::Array issues;
  for (const Strings fingerprints = fingerprintsOf(results, files);
       const auto [finding, fingerprint] : llvm::zip(results.findings, fingerprints)) {
    issues.push_back(issue(finding.rule, messageWithTargets(finding, results),
                           std::array{"major", "minor", "info"}[static_cast<size_t>(finding.severity)], fingerprint,
                           repository.pathOf(finding.location.file), finding.location.line));
  }
  for (const Unanalyzed& entry : results.unanalyzed) {
    const std::string path = repository.pathOf(entry.file);
    issues.push_back(
        issue("unanalyzed", "not fully analysed: " + entry.reason, "info", digest(path + entry.reason), path, 0));
  }
  out << fmt("{0:2}\n", json::Value(std::move(issues)));
}

const Format kFormat("gitlab", write);

}  // namespace
}  // namespace cuvet
