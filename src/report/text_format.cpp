#include <llvm/ADT/MapVector.h>

#include "facts/target_names.h"
#include "report/formats.h"
#include "report/grouping.h"
#include "report/ledger_listing.h"
#include "report/table.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr size_t kListLimit = 5;

void writeRemark(llvm::raw_ostream& out, StringRef label, StringRef text) {
  out << "      " << styled("=", Style::Blue) << " " << styled(label, Style::Bold) << " " << printable(text) << "\n";
}

std::string heading(const Finding& finding) {
  return styled(fmt("{0}[{1}]", spelling(finding.severity), finding.rule),
                finding.severity == Severity::Error ? Style::Red : Style::Yellow);
}

/// `group` is findings that say the same in different places; the first is shown in full.
void writeGroup(llvm::raw_ostream& out, ArrayRef<const Finding*> group, const Results& results, SourceFiles& files) {
  const Finding& finding = *group.front();
  const bool isError = finding.severity == Severity::Error;
  out << heading(finding) << ": " << styled(printable(finding.message), Style::Bold) << "\n";
  out << "     " << styled("-->", Style::Blue) << " " << (finding.location.line == 0 ? "the compile command of " : "")
      << describeLocation(finding.location);
  if (finding.location.line == 0 && finding.units.size() > 1)
    out << " and " << plural(finding.units.size() - 1, "other file");
  out << "\n" << snippetFor(finding.location, files);
  const char* known = finding.evidence == Evidence::Reported ? " (from public reports; not run here)" : "";
  writeRemark(out, isError ? "fails on:" : "affects:", describeTargets(finding.targets, results.targets) + known);
  if (!finding.confirmedOn.empty())
    writeRemark(out, "confirmed by compiling on:", describeTargets(finding.confirmedOn, results.targets));
  for (const auto [index, note] : llvm::enumerate(finding.notes)) {
    if (index + 1 < kListLimit || index + 1 == finding.notes.size()) {
      writeRemark(out, note.text, describeLocation(note.location));
    } else if (index + 1 == kListLimit) {
      writeRemark(out, "...", fmt("({0} more)", finding.notes.size() - kListLimit));
    }
  }
  if (group.size() > 1) {
    Strings places;
    for (const Finding* other : group.drop_front().take_front(kListLimit))
      places.push_back(fmt("{0}:{1}", displayPath(other->location.file), other->location.line));
    if (group.size() > kListLimit + 1) places.push_back(fmt("{0} more", group.size() - kListLimit - 1));
    writeRemark(out, "also at:", joinProse(places));
  }
  if (!finding.help.empty()) writeRemark(out, "help:", finding.help);
  out << "\n";
}

/// A rule's first findings teach what it means, so the others get a line each.
void writeRule(llvm::raw_ostream& out, ArrayRef<FindingGroup> groups, const Results& results, SourceFiles& files) {
  constexpr size_t kFullLimit = 3;
  const Finding& first = *groups.front().front();
  const size_t lineLimit = first.severity == Severity::Error ? 25 : 10;
  for (const FindingGroup& group : groups.take_front(kFullLimit)) writeGroup(out, group, results, files);
  if (groups.size() <= kFullLimit) return;
  const ArrayRef<FindingGroup> rest = groups.drop_front(kFullLimit);
  out << heading(first) << ": " << styled(fmt("{0} more", rest.size()), Style::Bold) << "\n";
  for (const FindingGroup& group : rest.take_front(lineLimit)) {
    const std::string others = group.size() > 1 ? " and " + plural(group.size() - 1, "other place") : "";
    out << "  "
        << printable(fmt("{0}{1}: {2}", describeLocation(group.front()->location), others,
                         messageWithTargets(*group.front(), results)))
        << "\n";
  }
  if (rest.size() > lineLimit) out << fmt("  and {0} more; --format concise lists them all\n", rest.size() - lineLimit);
  out << "\n";
}

void writeUnanalyzed(llvm::raw_ostream& out, const Results& results) {
  constexpr size_t kReasonLimit = 15;
  llvm::MapVector<StringRef, std::pair<Strings, TargetSet>> byReason;
  for (const Unanalyzed& entry : results.unanalyzed) {
    byReason[entry.reason].first.push_back(displayPath(entry.file));
    byReason[entry.reason].second |= entry.targets;
  }
  if (byReason.empty()) return;
  out << styled("Not fully analysed:", Style::Yellow) << "\n";
  for (const auto& [reason, where] : byReason.getArrayRef().take_front(kReasonLimit)) {
    const std::string others = where.first.size() > 1 ? " and " + plural(where.first.size() - 1, "other file") : "";
    out << "  "
        << printable(fmt("{0}{1} ({2}): {3}", where.first.front(), others,
                         describeTargets(where.second, results.targets), reason))
        << "\n";
  }
  if (byReason.size() > kReasonLimit)
    out << fmt("  and {0} more; --format json lists them all\n", byReason.size() - kReasonLimit);
  out << "\n";
}

/// What stands behind a verdict: " (2 errors, 1 more hidden)".
std::string detailsOf(const Results& results, size_t target) {
  const size_t errors = results.errorsOn(target);
  const size_t hidden = results.hiddenErrorsOn(target);
  const auto isOpen = [&](const Unanalyzed& entry) { return entry.targets.contains(target); };
  const Verdict verdict = results.verdict(target);
  Strings parts;
  if (errors > 0) parts.push_back(plural(errors, "error"));
  if ((verdict == Verdict::Fails && errors == 0) ||
      (verdict == Verdict::Unknown && llvm::none_of(results.unanalyzed, isOpen)))
    parts.emplace_back("as the baseline accepts");
  if (hidden > 0) parts.push_back(errors > 0 ? fmt("{0} more hidden", hidden) : plural(hidden, "error") + " hidden");
  return parts.empty() ? "" : fmt(" ({0})", llvm::join(parts, ", "));
}

void writeVerdicts(llvm::raw_ostream& out, const Results& results) {
  std::vector<Strings> rows = {{"Target", "Verdict"}};
  for (const auto& [name, run] : runsByVerdict(results)) {
    const Verdict verdict = results.verdict(run.first());
    const Style style = std::array{Style::Green, Style::Red, Style::Yellow}[static_cast<size_t>(verdict)];
    rows.push_back({printable(name), styled(spelling(verdict), style) + detailsOf(results, run.first())});
  }
  writeTable(out, rows);
}

void writeUnchecked(llvm::raw_ostream& out, const Strings& files) {
  constexpr size_t kNameLimit = 3;
  if (files.empty()) return;
  Strings names;
  for (const std::string& file : ArrayRef(files).take_front(kNameLimit)) names.push_back(printable(displayPath(file)));
  if (files.size() > kNameLimit) names.push_back(fmt("{0} more", files.size() - kNameLimit));
  out << fmt("{0} on disk {1} not checked: {2}.\n", plural(files.size(), "CUDA source"),
             files.size() == 1 ? "was" : "were", joinProse(names));
}

void writeSummary(llvm::raw_ostream& out, const Results& results) {
  out << fmt("\nChecked {0} on {1}: {2}, {3}.", plural(results.files.size(), "file"),
             plural(results.targets.size(), "target"), plural(results.count(Severity::Error), "error"),
             plural(results.count(Severity::Warning), "warning"));
  const auto fixable = [&](bool safe) {
    return llvm::count_if(results.findings,
                          [&](const Finding& finding) { return finding.fix && finding.fix->isSafe() == safe; });
  };
  if (fixable(true) > 0) out << fmt(" {0} fixable with --fix.", fixable(true));
  if (fixable(false) > 0)
    out << fmt(" {0}{1} with --fix --unsafe-fixes.", fixable(false), fixable(true) > 0 ? " more" : " fixable");
  out << "\n";
  writeUnchecked(out, results.uncheckedFiles);
  for (const std::string& remark : results.remarks)
    out << styled("note:", Style::Bold) << " " << printable(remark) << "\n";
}

void write(llvm::raw_ostream& out, const Results& results, SourceFiles& files) {
  if (results.showsLedger) writeLedgerAsText(out, results);
  writeFindingsAsText(out, results, files);
  writeVerdicts(out, results);
  writeSummary(out, results);
}

const Format kFormat("text", write);

}  // namespace

void writeFindingsAsText(llvm::raw_ostream& out, const Results& results, SourceFiles& files) {
  for (const auto& groups : groupByCause(results.findings)) writeRule(out, groups, results, files);
  writeUnanalyzed(out, results);
}

}  // namespace cuvet
