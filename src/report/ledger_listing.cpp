#include "report/ledger_listing.h"

#include "facts/target_names.h"
#include "report/formats.h"
#include "report/table.h"
#include "support/files.h"

namespace cuvet {
namespace {

struct Page {
  std::vector<const ParseRecord*> parses;
  std::map<Explainer, std::vector<const Explained*>> explained;
  std::vector<const Unanalyzed*> open;
};

void writeExplained(llvm::raw_ostream& out, Explainer explainer, ArrayRef<const Explained*> entries,
                    const Results& results) {
  const auto [name, reason] = describe(explainer);
  out << fmt("  explained by {0}: {1}\n", styled(name, Style::Bold), reason);
  // Every file draws the same errors from the headers that it is given unasked, so one example is enough.
  const bool isOfDialect =
      llvm::is_contained({Explainer::ExecutionSpaces, Explainer::ToolkitPrelude, Explainer::CompilerHeader}, explainer);
  size_t outside = 0;
  for (const Explained* entry : entries) {
    if (entry->subject.empty()) continue;
    if (isOfDialect && entry->place.line == 0 && outside++ > 0) continue;
    const std::string place = entry->place.line == 0 ? "" : describeLocation(entry->place) + ": ";
    const std::string repeats = entry->count > 1 ? fmt("{0} times, ", entry->count) : "";
    out << "    "
        << printable(
               fmt("{0}{1} ({2}{3})", place, entry->subject, repeats, describeTargets(entry->targets, results.targets)))
        << "\n";
  }
  if (outside > 1) out << fmt("    and {0} more outside the project\n", outside - 1);
}

}  // namespace

void writeLedgerAsText(llvm::raw_ostream& out, const Results& results) {
  std::map<StringRef, Page> pages;
  for (const ParseRecord& parse : results.parses) pages[parse.file].parses.push_back(&parse);
  for (const Explained& entry : results.explained) pages[entry.file].explained[entry.explainer].push_back(&entry);
  for (const auto* entries : {&results.unanalyzed, &results.acceptedUnanalyzed}) {
    for (const Unanalyzed& entry : *entries) pages[entry.file].open.push_back(&entry);
  }
  for (const auto& [file, page] : pages) {
    out << styled(printable(displayPath(file)), Style::Bold) << "\n";
    for (const ParseRecord* parse : page.parses)
      out << "  "
          << printable(fmt("parsed for {0}: {1}", describeTargets(parse->targets, results.targets), parse->description))
          << "\n";
    for (const auto& [explainer, entries] : page.explained) writeExplained(out, explainer, entries, results);
    for (const Unanalyzed* entry : page.open)
      out << "  "
          << printable(fmt("open for {0}: {1}", describeTargets(entry->targets, results.targets), entry->reason))
          << "\n";
    out << "\n";
  }
}

}  // namespace cuvet
