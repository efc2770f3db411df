#include "facts/knowledge.h"
#include "project/fingerprints.h"
#include "report/formats.h"
#include "report/repository.h"
#include "support/json.h"
#include "support/version.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

std::string uriPath(StringRef path) {
  return percentEncoded(path, [](char c) { return !llvm::isAlnum(c) && !StringRef("/-._~").contains(c); });
}

/// A message is a template in SARIF, in which braces are placeholders and square brackets links.
json::Object message(StringRef text) {
  std::string plain;
  for (const char c : text)
    plain += c == '{' || c == '}' ? std::string(2, c) : (c == '[' || c == ']' ? "\\" : "") + std::string(1, c);
  return json::Object{{"text", jsonText(plain)}};
}

class Writer {
 public:
  Writer(const Results& results, SourceFiles& files) : results_(results), files_(files), repository_(results.root) {}

  json::Object run() {
    json::Array entries;
    for (const Strings fingerprints = fingerprintsOf(results_, files_);
         const auto [finding, fingerprint] : llvm::zip(results_.findings, fingerprints))
      entries.push_back(result(finding, fingerprint));
    json::Array notifications;
    for (const Unanalyzed& entry : results_.unanalyzed)
      notifications.push_back(json::Object{{"level", "warning"},
                                           {"message", message("not fully analysed: " + entry.reason)},
                                           {"locations", json::Array{location({entry.file})}}});
    return json::Object{
        {"tool", json::Object{{"driver", json::Object{{"name", "cuvet"},
                                                      {"semanticVersion", kVersion},
                                                      {"rules", json::Array(llvm::map_range(rules_, rule))}}}}},
        {"columnKind", "unicodeCodePoints"},
        {"originalUriBaseIds",
         json::Object{
             {"SRCROOT", json::Object{{"uri", "file://" + uriPath(StringRef(repository_.top()).rtrim('/')) + "/"}}}}},
        {"invocations", json::Array{json::Object{{"executionSuccessful", true},
                                                 {"toolExecutionNotifications", std::move(notifications)}}}},
        {"results", std::move(entries)}};
  }

 private:
  static json::Value rule(const std::string& name) {
    const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(name));
    json::Object object{{"id", name},
                        {"shortDescription", message(entry.summary)},
                        {"fullDescription", message(entry.why.empty() ? entry.summary : entry.why)},
                        {"help", message(entry.help)}};
    if (!entry.sources.empty()) object["helpUri"] = entry.sources.front();
    return object;
  }

  json::Object artifact(const std::string& file) const {
    if (!repository_.holds(file)) return json::Object{{"uri", "file://" + uriPath(file)}};
    return json::Object{{"uri", uriPath(repository_.pathOf(file))}, {"uriBaseId", "SRCROOT"}};
  }

  size_t columnOf(const Location& place) {
    const std::string line = files_.lineAt(place);
    return 1 + llvm::count_if(StringRef(line).take_front(std::max(place.column, 1U) - 1),
                              [](char byte) { return (byte & 0xC0) != 0x80; });
  }

  json::Object region(const Location& start, const Location& end) {
    return json::Object{{"startLine", start.line},
                        {"startColumn", columnOf(start)},
                        {"endLine", end.line},
                        {"endColumn", columnOf(end)}};
  }

  json::Object location(const Location& place) {
    json::Object physical{{"artifactLocation", artifact(place.file)}};
    physical["region"] = place.line == 0 || place.length == 0
                             ? json::Object{{"startLine", std::max(place.line, 1U)}}
                             : region(place, {place.file, place.line, place.column + place.length});
    return json::Object{{"physicalLocation", std::move(physical)}};
  }

  json::Object fix(const Fix& fix) {
    std::map<std::string, json::Array> byFile;
    for (const Edit& edit : std::set(fix.edits.begin(), fix.edits.end())) {
      const SourceFile& file = llvm::cantFail(files_.get(edit.file));
      byFile[edit.file].push_back(json::Object{
          {"deletedRegion", region(file.locate(edit.offset, 0), file.locate(edit.offset + edit.length, 0))},
          {"insertedContent", json::Object{{"text", jsonText(edit.text)}}}});
    }
    json::Array changes;
    for (auto& [file, replacements] : byFile)
      changes.push_back(json::Object{{"artifactLocation", artifact(file)}, {"replacements", std::move(replacements)}});
    return json::Object{{"description", message(fix.isSafe() ? "safe fix" : "unsafe fix: it may change behaviour")},
                        {"artifactChanges", std::move(changes)}};
  }

  json::Object result(const Finding& finding, const std::string& fingerprint) {
    appendUnique(rules_, finding.rule);
    json::Array related;
    for (const Note& note : finding.notes) {
      json::Object step = location(note.location);
      step["id"] = related.size();
      step["message"] = message(note.text);
      related.push_back(std::move(step));
    }
    const auto nameOf = [&](size_t target) { return jsonText(results_.targets[target].name); };
    json::Object object{
        {"ruleId", finding.rule},
        {"ruleIndex", llvm::find(rules_, finding.rule) - rules_.begin()},
        {"level", spelling(finding.severity)},
        {"message", message(messageWithTargets(finding, results_) + ". " + finding.help)},
        {"locations", json::Array{location(finding.location)}},
        {"relatedLocations", std::move(related)},
        {"partialFingerprints", json::Object{{"cuvet/v1", fingerprint}}},
        {"properties", json::Object{{"evidence", spelling(finding.evidence)},
                                    {"targets", json::Array(llvm::map_range(finding.targets, nameOf))}}}};
    if (finding.fix) object["fixes"] = json::Array{fix(*finding.fix)};
    return object;
  }

  const Results& results_;
  SourceFiles& files_;
  Repository repository_;
  Strings rules_;
};

void write(llvm::raw_ostream& out, const Results& results, SourceFiles& files) {
  json::Array runs;
  runs.push_back(Writer(results, files).run());
  out << fmt("{0:2}\n", json::Value(json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                                 {"version", "2.1.0"},
                                                 {"runs", std::move(runs)}}));
}

const Format kFormat("sarif", write);

}  // namespace
}  // namespace cuvet
