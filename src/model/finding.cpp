#include "model/finding.h"

#include <array>
#include <map>

#include "support/files.h"

namespace cuvet {

StringRef spelling(Severity severity) { return std::array{"error", "warning", "note"}[static_cast<size_t>(severity)]; }

StringRef spelling(Evidence evidence) {
  return std::array{"compiled", "derived", "reported"}[static_cast<size_t>(evidence)];
}

std::string describeLocation(const Location& location) {
  const std::string file = printable(displayPath(location.file));
  return location.line == 0 ? file : fmt("{0}:{1}:{2}", file, location.line, location.column);
}

std::vector<Location> Finding::places() const {
  std::vector<Location> all = {location};
  for (const Note& note : notes) {
    if (note.isSpelling) all.push_back(note.location);
  }
  return all;
}

void reconcileFixes(std::optional<Fix>& fix, const std::optional<Fix>& other) {
  if (!fix) return;
  if (!other || other->edits != fix->edits) {
    fix.reset();
  } else if (!other->isSafe()) {
    fix->safeBecause.clear();
  }
}

void mergeFindings(std::vector<Finding>& findings) {
  const auto key = [](const Finding& f) { return std::tie(f.location, f.severity, f.rule, f.message, f.evidence); };
  // Ties are broken by content, so that the result does not depend on which worker finished first.
  llvm::stable_sort(findings, [&](const Finding& a, const Finding& b) {
    return std::tuple_cat(key(a), std::tie(a.notes, a.help)) < std::tuple_cat(key(b), std::tie(b.notes, b.help));
  });
  std::vector<Finding> merged;
  for (Finding& finding : findings) {
    if (merged.empty() || key(merged.back()) != key(finding)) {
      merged.push_back(std::move(finding));
      continue;
    }
    Finding& first = merged.back();
    first.targets |= finding.targets;
    llvm::append_range(first.units, finding.units);
    reconcileFixes(first.fix, finding.fix);
  }
  for (Finding& finding : merged) {
    std::map<std::string, TargetSet> units;
    for (const auto& [file, targets] : finding.units) units[file] |= targets;
    finding.units.assign(units.begin(), units.end());
  }
  findings = std::move(merged);
}

}  // namespace cuvet
