#include "report/prune_report.h"

#include "report/table.h"
#include "support/files.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
using prune::PruneNote;
using prune::Pruning;

json::Array notesToJson(const std::vector<PruneNote>& notes) {
  return json::Array(llvm::map_range(notes, [](const PruneNote& note) -> json::Value {
    return json::Object{{"file", jsonText(displayPath(note.location.file))},
                        {"line", note.location.line},
                        {"kind", note.kind},
                        {"message", jsonText(note.message)}};
  }));
}

}  // namespace

json::Object toJsonDocument(const Pruning& pruning, bool fixed) {
  json::Array offers;
  for (const auto& [name, replacement] : pruning.offers)
    offers.push_back(json::Object{{"macro", jsonText(name)}, {"replacement", jsonText(replacement)}});
  json::Array skipped;
  for (const auto& [file, reason] :
       llvm::concat<const std::pair<std::string, std::string>>(pruning.skipped, pruning.refusals))
    skipped.push_back(json::Object{{"file", jsonText(displayPath(file))}, {"reason", jsonText(reason)}});
  return json::Object{{"changes", notesToJson(pruning.changes)},
                      {"kept", notesToJson(pruning.kept)},
                      {"offers", std::move(offers)},
                      {"unanalyzed", std::move(skipped)},
                      {"fixed", fixed},
                      {"remarks", json::Array(llvm::map_range(pruning.remarks, jsonText))}};
}

void writeChanges(llvm::raw_ostream& out, const Pruning& pruning) {
  for (const PruneNote& note : pruning.changes)
    out << fmt("{0}: {1}: {2}\n", describeLocation(note.location), styled(note.kind, Style::Green),
               printable(note.message));
}

void writePruningSummary(llvm::raw_ostream& out, const Pruning& pruning, bool fixed) {
  const char* howToMake = pruning.assumedTarget.empty() ? "; --fix makes them" : "; --fix with a --target makes them";
  std::set<StringRef> files;
  for (const PruneNote& note : pruning.changes) files.insert(note.location.file);
  for (const PruneNote& note : pruning.kept)
    out << fmt("{0}: {1}: {2}\n", describeLocation(note.location), styled("kept " + note.kind, Style::Yellow),
               printable(note.message));
  for (const auto& [file, reason] : pruning.skipped)
    out << fmt("{0}: {1}: {2}\n", printable(displayPath(file)), styled("left alone", Style::Yellow), printable(reason));
  for (const auto& [file, reason] : pruning.refusals) out << printable(reason) << "\n";
  if (pruning.changes.empty()) {
    out << fmt("Nothing to remove in {0}.\n", plural(pruning.fileCount, "file"));
  } else {
    out << fmt("{0} in {1} of {2}{3}.\n", plural(pruning.changes.size(), "change"), files.size(),
               plural(pruning.fileCount, "file"), fixed ? " made" : howToMake);
  }
  Strings next = {"cuvet", "prune", "--fix"};
  for (const auto& [name, replacement] : pruning.offers)
    llvm::append_values(next, "--retire", fmt("{0}={1}", name, replacement));
  if (!pruning.offers.empty())
    out << "That leaves macros with one trivial definition. To inline and delete them, then run:\n  "
        << printable(shellQuoted(next)) << "\n";
  for (const std::string& remark : pruning.remarks) out << "note: " << printable(remark) << "\n";
}

}  // namespace cuvet
