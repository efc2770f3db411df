#include "report/formats.h"
#include "support/files.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

json::Array namesOf(const TargetSet& set, const Results& results) {
  return json::Array(llvm::map_range(set, [&](size_t index) { return jsonText(results.targets[index].name); }));
}

json::Object placeOf(const Location& location) {
  const auto orNull = [&](unsigned number) { return location.line == 0 ? json::Value(nullptr) : json::Value(number); };
  return json::Object{{"file", jsonText(displayPath(location.file))},
                      {"line", orNull(location.line)},
                      {"column", orNull(location.column)}};
}

json::Value fixOf(const std::optional<Fix>& fix, SourceFiles& files) {
  if (!fix) return nullptr;
  json::Array edits;
  for (const Edit& edit : fix->edits) {
    const SourceFile& file = llvm::cantFail(files.get(edit.file));
    json::Object entry = placeOf(file.locate(edit.offset, 0));
    const Location end = file.locate(edit.offset + edit.length, 0);
    entry["end_line"] = end.line;
    entry["end_column"] = end.column;
    entry["text"] = jsonText(edit.text);
    edits.push_back(std::move(entry));
  }
  return json::Object{{"safety", fix->isSafe() ? "safe" : "unsafe"},
                      {"safe_because", fix->isSafe() ? json::Value(fix->safeBecause) : nullptr},
                      {"edits", std::move(edits)}};
}

json::Value findingOf(const Finding& finding, const Results& results, SourceFiles& files) {
  json::Object entry = placeOf(finding.location);
  entry["rule"] = finding.rule;
  entry["severity"] = spelling(finding.severity);
  entry["message"] = jsonText(finding.message);
  entry["help"] = jsonText(finding.help);
  entry["targets"] = namesOf(finding.targets, results);
  entry["evidence"] = spelling(finding.evidence);
  entry["confirmed_on"] = namesOf(finding.confirmedOn, results);
  entry["fix"] = fixOf(finding.fix, files);
  entry["notes"] = json::Array(llvm::map_range(finding.notes, [](const Note& note) -> json::Value {
    json::Object step = placeOf(note.location);
    step["text"] = note.text;
    return step;
  }));
  entry["sources"] = json::Array(llvm::map_range(finding.units, [&](const auto& unit) -> json::Value {
    return json::Object{{"file", jsonText(displayPath(unit.first))}, {"targets", namesOf(unit.second, results)}};
  }));
  return entry;
}

json::Value environmentOf(const EnvironmentRecord& environment) {
  json::Array parts;
  for (const auto& [name, version, isPinned] : environment.parts)
    parts.push_back(json::Object{{"name", name}, {"version", version}, {"pinned", isPinned}});
  return json::Object{{"name", environment.name}, {"parts", std::move(parts)}};
}

json::Value ledgerOf(const Results& results) {
  json::Array parses;
  for (const auto& [file, description, targets] : results.parses) {
    parses.push_back(json::Object{
        {"source", jsonText(displayPath(file))}, {"description", description}, {"targets", namesOf(targets, results)}});
  }
  json::Array explained;
  for (const Explained& entry : results.explained) {
    json::Object object = placeOf(entry.place.file.empty() ? Location{entry.file} : entry.place);
    object["source"] = jsonText(displayPath(entry.file));
    object["explainer"] = describe(entry.explainer).name;
    object["subject"] = jsonText(entry.subject);
    object["count"] = entry.count;
    object["targets"] = namesOf(entry.targets, results);
    explained.push_back(std::move(object));
  }
  return json::Object{{"parses", std::move(parses)}, {"explained", std::move(explained)}};
}

void write(llvm::raw_ostream& out, const Results& results, SourceFiles& files) {
  writeJsonDocument(out, resultsAsJson(results, files));
}

const Format kFormat("json", write);

}  // namespace

json::Object resultsAsJson(const Results& results, SourceFiles& files) {
  json::Array targets;
  for (const auto [index, target] : llvm::enumerate(results.targets)) {
    targets.push_back(json::Object{{"name", jsonText(target.name)},
                                   {"verdict", spelling(results.verdict(index))},
                                   {"basis", results.judgedByHeaders.contains(index) ? "headers" : "facts"},
                                   {"hidden_errors", results.hiddenErrorsOn(index)}});
  }
  json::Array unanalyzed;
  for (const Unanalyzed& entry : results.unanalyzed) {
    unanalyzed.push_back(json::Object{{"file", jsonText(displayPath(entry.file))},
                                      {"reason", jsonText(entry.reason)},
                                      {"targets", namesOf(entry.targets, results)}});
  }
  const auto pathOf = [](StringRef file) { return jsonText(displayPath(file)); };
  json::Object document{
      {"targets", std::move(targets)},
      {"unanalyzed", std::move(unanalyzed)},
      {"findings", json::Array(llvm::map_range(results.findings,
                                               [&](const Finding& one) { return findingOf(one, results, files); }))},
      {"environments", json::Array(llvm::map_range(results.environments, environmentOf))},
      {"files", json::Array(llvm::map_range(results.files, pathOf))},
      {"unchecked", json::Array(llvm::map_range(results.uncheckedFiles, pathOf))},
      {"remarks", json::Array(llvm::map_range(results.remarks, jsonText))}};
  if (results.showsLedger) document["ledger"] = ledgerOf(results);
  return document;
}

}  // namespace cuvet
