#include "jobs/check/baseline.h"

#include <llvm/ADT/StringSet.h>

#include "project/fingerprints.h"
#include "support/files.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

constexpr const char* kOpen = "unanalyzed";

struct Entry {
  std::string file;
  std::string rule;
  std::string message;
  std::string fingerprint;
  /// Empty in an open entry, and in one that 0.1.0 wrote.
  std::string severity;

  auto operator<=>(const Entry&) const = default;
};

bool fromJSON(const json::Value& value, Entry& entry, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("fingerprint", entry.fingerprint) && fields.map("file", entry.file) &&
         fields.map("rule", entry.rule) && fields.mapOptional("message", entry.message) &&
         fields.mapOptional("severity", entry.severity);
}

struct Baseline {
  std::vector<Entry> findings;
  /// Open entries, under the rule kOpen.
  std::vector<Entry> unanalyzed;
};

Expected<Baseline> readBaseline(const std::string& path) {
  auto document = readJson(path);
  if (!document) return document.takeError();
  json::Path::Root root;
  json::ObjectMapper fields(*document, root);
  int schema = 0;
  Baseline baseline;
  if (fields && fields.map("schema", schema) && schema != 1)
    return failure("{0} has schema {1}, which needs a newer cuvet", displayPath(path), schema);
  if (!fields || schema != 1 || !fields.map("accepted", baseline.findings) ||
      !fields.mapOptional("unanalyzed", baseline.unanalyzed))
    return failure("{0} is not a baseline: {1}", displayPath(path), toString(root.getError()));
  return baseline;
}

/// Of `earlier`, those in files that this run did not read.
std::set<Entry> entriesElsewhere(ArrayRef<Entry> earlier, const Results& results) {
  std::set<Entry> entries;
  for (const Entry& entry : earlier) {
    const std::string file = joinPath(results.root, entry.file);
    if (isFile(file) && !results.filesRead.contains(file)) entries.insert(entry);
  }
  return entries;
}

json::Array entriesToJson(const std::set<Entry>& entries) {
  json::Array list;
  for (const auto& [file, rule, message, fingerprint, severity] : entries) {
    json::Object entry{
        {"file", jsonText(file)}, {"rule", rule}, {"message", jsonText(message)}, {"fingerprint", fingerprint}};
    if (!severity.empty()) entry["severity"] = severity;
    list.push_back(std::move(entry));
  }
  return list;
}

/// Takes those of `items` out whose fingerprints are among the entries'.
template <class Item>
std::vector<Item> takeAccepted(std::vector<Item>& items, const Strings& fingerprints, ArrayRef<Entry> entries) {
  llvm::StringSet<> known;
  for (const Entry& entry : entries) known.insert(entry.fingerprint);
  std::vector<Item> accepted;
  std::vector<Item> fresh;
  for (auto [item, fingerprint] : llvm::zip(items, fingerprints)) {
    std::vector<Item>& list = known.contains(fingerprint) ? accepted : fresh;
    list.push_back(std::move(item));
  }
  items = std::move(fresh);
  return accepted;
}

/// Some faults that 0.1.0 warned of are now known to be errors, and the reverse. `matched` have found their finding.
void acceptRegraded(Results& results, SourceFiles& files, std::vector<Entry> entries, const Strings& matched) {
  const std::set<StringRef> taken(matched.begin(), matched.end());
  llvm::erase_if(entries,
                 [&](const Entry& entry) { return !entry.severity.empty() || taken.contains(entry.fingerprint); });
  for (const Severity severity : {Severity::Warning, Severity::Error})
    llvm::append_range(results.acceptedFindings,
                       takeAccepted(results.findings, fingerprintsOf(results, files, severity), entries));
}

}  // namespace

Error writeBaseline(const std::string& path, const Results& results, SourceFiles& files) {
  if (isWithin(path, results.root) && !isWithin(realPath(path), results.root) && llvm::sys::fs::exists(path))
    return failure("{0} is a link that leads out of the project; nothing was written", displayPath(path));
  auto earlier = isFile(path) ? readBaseline(path) : Baseline();
  if (!earlier) return earlier.takeError();
  std::set<Entry> findings = entriesElsewhere(earlier->findings, results);
  for (const Strings fingerprints = fingerprintsOf(results, files);
       const auto [finding, fingerprint] : llvm::zip(results.findings, fingerprints))
    findings.insert({projectPath(results, finding.location.file), finding.rule, finding.message, fingerprint,
                     spelling(finding.severity).str()});
  std::set<Entry> open = entriesElsewhere(earlier->unanalyzed, results);
  for (const Strings fingerprints = fingerprintsOfUnanalyzed(results, files);
       const auto [entry, fingerprint] : llvm::zip(results.unanalyzed, fingerprints))
    open.insert({projectPath(results, entry.file), kOpen, entry.reason, fingerprint});
  json::Object document{{"accepted", entriesToJson(findings)}};
  if (!open.empty()) document["unanalyzed"] = entriesToJson(open);
  std::string text;
  llvm::raw_string_ostream stream(text);
  writeJsonDocument(stream, std::move(document));
  return writeAtomically(path, text);
}

Error applyBaseline(const std::string& path, Results& results, SourceFiles& files) {
  auto baseline = readBaseline(path);
  if (!baseline) return baseline.takeError();
  const Strings fingerprints = fingerprintsOf(results, files);
  results.acceptedFindings = takeAccepted(results.findings, fingerprints, baseline->findings);
  acceptRegraded(results, files, baseline->findings, fingerprints);
  results.acceptedUnanalyzed =
      takeAccepted(results.unanalyzed, fingerprintsOfUnanalyzed(results, files), baseline->unanalyzed);
  if (const size_t count = results.acceptedFindings.size(); count > 0)
    results.remarks.push_back(fmt("{0} accepts {1}", displayPath(path), plural(count, "more finding")));
  if (const size_t count = results.acceptedUnanalyzed.size(); count > 0)
    results.remarks.push_back(fmt("{0} accepts {1} in the analysis", displayPath(path), plural(count, "gap")));
  return Error::success();
}

}  // namespace cuvet
