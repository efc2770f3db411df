#include "facts/target_names.h"
#include "report/formats.h"
#include "support/files.h"

namespace cuvet {
namespace {

void write(llvm::raw_ostream& out, const Results& results, SourceFiles&) {
  for (const Finding& finding : results.findings) {
    const Location& place = finding.location;
    out << printable(fmt("{0}:{1}:{2}: {3}: {4} [{5}]", displayPath(place.file), std::max(place.line, 1U),
                         std::max(place.column, 1U), spelling(finding.severity), messageWithTargets(finding, results),
                         finding.rule))
        << "\n";
  }
  for (const Unanalyzed& entry : results.unanalyzed)
    out << printable(
               fmt("{0}:1:1: warning: not fully analysed: {1} [unanalyzed]", displayPath(entry.file), entry.reason))
        << "\n";
}

const Format kFormat("concise", write);

}  // namespace
}  // namespace cuvet
