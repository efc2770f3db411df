#include "report/port_report.h"

#include "report/formats.h"
#include "support/json.h"

namespace cuvet {

void writePorting(llvm::raw_ostream& out, const Porting& porting, const PortRequest& request, SourceFiles& files) {
  const Results& results = porting.results;
  writeFindingsAsText(out, results, files);
  out << fmt("Translated {0} in {1} for {2}; wrote {3} in {4}.\n",
             plural(porting.translated, request.compatHeader ? "name" : "place"), plural(results.files.size(), "file"),
             printable(results.targets.front().name), plural(porting.written, "file"), printable(request.output));
  if (porting.needsNobody()) {
    out << "Nothing needs a person: every file compiles for AMD, and each change keeps the meaning.\n";
  } else if (!results.findings.empty()) {
    out << fmt("For a person: {0} to make it build, and {1} to review.\n",
               plural(results.count(Severity::Error), "place"), results.count(Severity::Warning));
  }
  if (!results.unanalyzed.empty()) out << "The port is incomplete; see \"Not fully analysed\" above.\n";
  for (const std::string& claim : porting.notShown) out << "Not shown: " << printable(claim) << ".\n";
  for (const std::string& remark : results.remarks) out << "note: " << printable(remark) << "\n";
}

llvm::json::Object toJsonDocument(const Porting& porting, SourceFiles& files) {
  llvm::json::Object document = resultsAsJson(porting.results, files);
  document["translated"] = porting.translated;
  document["written"] = porting.written;
  document["not_shown"] = llvm::json::Array(llvm::map_range(porting.notShown, jsonText));
  return document;
}

}  // namespace cuvet
