#include <re2/re2.h>

#include "facts/knowledge.h"
#include "facts/target_names.h"
#include "report/formats.h"
#include "report/grouping.h"
#include "source/edits.h"
#include "support/embedded.h"
#include "support/files.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

constexpr size_t kLineLimit = 400;

json::Value gridCell(const Results& results, size_t index) {
  const Target& target = results.targets[index];
  const bool compiled = results.areCompiled || llvm::any_of(results.findings, [&](const Finding& one) {
                          return one.confirmedOn.contains(index);
                        });
  return json::Object{{"name", jsonText(target.name)},
                      {"compiler", spelling(target.compiler)},
                      {"tail", jsonText(tailOf(target))},
                      {"column", target.version.str()},
                      {"verdict", spelling(results.verdict(index))},
                      {"compiled", compiled},
                      {"errors", results.errorsOn(index)}};
}

/// The lines that each edit touches, before and after.
json::Array fixLines(const Fix& fix, SourceFiles& files) {
  json::Array changes;
  for (const Edit& edit : fix.edits) {
    const SourceFile& file = llvm::cantFail(files.get(edit.file));
    const bool addsLines = edit.length == 0 && edit.text.ends_with("\n");
    const unsigned begin = addsLines ? edit.offset : file.lineStart(file.locate(edit.offset, 0).line);
    const StringRef before = addsLines ? ""
                                       : StringRef(file.text).slice(
                                             begin, file.lineStart(file.locate(edit.offset + edit.length, 0).line + 1));
    const std::string after = applyEdits(before, std::array{edit}, begin);
    changes.push_back(json::Array{jsonText(before.rtrim().take_front(10 * kLineLimit)),
                                  jsonText(StringRef(after).rtrim().take_front(10 * kLineLimit))});
  }
  return changes;
}

json::Value findingOf(const Finding& finding, const Results& results, SourceFiles& files) {
  const std::string whole = files.lineAt(finding.location);
  const StringRef before = StringRef(whole).take_front(std::max(finding.location.column, 1U) - 1);
  const StringRef rest = StringRef(whole).drop_front(before.size()).take_front(kLineLimit);
  const StringRef marked = rest.take_front(finding.location.length);
  const auto describe = [](const Note& note) { return jsonText(note.text + " " + describeLocation(note.location)); };
  json::Object object{{"rule", finding.rule},
                      {"severity", spelling(finding.severity)},
                      {"evidence", spelling(finding.evidence)},
                      {"message", jsonText(finding.message)},
                      {"help", jsonText(finding.help)},
                      {"place", jsonText(describeLocation(finding.location))},
                      {"on", jsonText(describeTargets(finding.targets, results.targets))},
                      {"targets", json::Array(finding.targets)},
                      {"notes", json::Array(llvm::map_range(finding.notes, describe))},
                      {"line", json::Array{jsonText(before.take_back(kLineLimit)), jsonText(marked),
                                           jsonText(rest.drop_front(marked.size()))}}};
  if (finding.fix)
    object["fix"] = json::Object{{"safe", finding.fix->isSafe()}, {"changes", fixLines(*finding.fix, files)}};
  return object;
}

void write(llvm::raw_ostream& out, const Results& results, SourceFiles& files) {
  json::Array targets;
  for (size_t index = 0; index < results.targets.size(); ++index) targets.push_back(gridCell(results, index));
  json::Array causes;
  json::Object rules;
  for (const auto& groups : groupByCause(results.findings)) {
    const KnowledgeEntry& entry = llvm::cantFail(knowledgeNamed(groups.front().front()->rule));
    rules.try_emplace(entry.name, fmt("{0}. {1}", entry.summary, entry.why));
    const auto describe = [&](const Finding* finding) { return findingOf(*finding, results, files); };
    for (const FindingGroup& group : groups) causes.push_back(json::Array(llvm::map_range(group, describe)));
  }
  json::Array unanalyzed;
  for (const Unanalyzed& entry : results.unanalyzed)
    unanalyzed.push_back(json::Object{{"text", jsonText(displayPath(entry.file) + ": " + entry.reason)},
                                      {"targets", json::Array(entry.targets)}});
  std::string data =
      fmt("{0}", json::Value(json::Object{{"targets", std::move(targets)},
                                          {"causes", std::move(causes)},
                                          {"rules", std::move(rules)},
                                          {"unanalyzed", std::move(unanalyzed)},
                                          {"files", results.files.size()},
                                          {"remarks", json::Array(llvm::map_range(results.remarks, jsonText))}}));
  // No text of the user's can then end the script element. The page puts it in place as text alone.
  RE2::GlobalReplace(&data, "<", R"(\\u003c)");
  const auto [head, tail] = StringRef(embeddedFile("src/report/page.html")).split("@DATA@");
  out << head << data << tail;
}

const Format kFormat("html", write);

}  // namespace
}  // namespace cuvet
