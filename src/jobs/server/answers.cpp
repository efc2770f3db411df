#include "jobs/server/answers.h"

#include <llvm/Support/LSP/Protocol.h>

#include "facts/target_names.h"
#include "support/files.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

constexpr int kWarning = 2;

/// A continuation byte adds none, and a character of four bytes takes two.
unsigned utf16Units(char byte) {
  const auto value = static_cast<unsigned char>(byte);
  if ((value & 0xC0) == 0x80) return 0;
  return value >= 0xF0 ? 2 : 1;
}

json::Value positionAt(const SourceFile& file, unsigned offset) {
  const Location place = file.locate(std::min<unsigned>(offset, file.text.size()), 0);
  unsigned character = 0;
  for (const char byte : StringRef(file.text).substr(file.lineStart(place.line), place.column - 1))
    character += utf16Units(byte);
  return json::Object{{"line", place.line - 1}, {"character", character}};
}

json::Value rangeAt(const SourceFile& file, unsigned offset, unsigned length) {
  return json::Object{{"start", positionAt(file, offset)}, {"end", positionAt(file, offset + length)}};
}

json::Value topOfFile() {
  const json::Value origin = json::Object{{"line", 0}, {"character", 0}};
  return json::Object{{"start", origin}, {"end", origin}};
}

json::Value rangeOf(const Location& place, SourceFiles& files) {
  if (place.line == 0) return topOfFile();
  auto file = files.get(place.file);
  if (!file) {
    llvm::consumeError(file.takeError());
    return topOfFile();
  }
  return rangeAt(*file, file->lineStart(place.line) + std::max(place.column, 1U) - 1, place.length);
}

json::Object diagnostic(json::Value range, int severity, StringRef code, StringRef message) {
  return json::Object{{"range", std::move(range)},
                      {"severity", severity},
                      {"source", "cuvet"},
                      {"code", code.str()},
                      {"message", jsonText(message)}};
}

/// The comment above the line, unless that would cut a macro's definition in two.
std::optional<Edit> ignoring(const Finding& finding, const SourceFile& file) {
  const unsigned line = finding.location.line;
  if (line == 0 || (line > 1 && file.line(line - 1).rtrim().ends_with('\\'))) return std::nullopt;
  const StringRef indent = file.line(line).take_while(llvm::isSpace);
  return Edit{file.path, file.lineStart(line), 0,
              fmt("{0}// cuvet: ignore[{1}]{2}", indent, finding.rule, newlineOf(file.text))};
}

std::optional<json::Value> itemFor(const Finding& finding, const std::string& path, const Results& results,
                                   SourceFiles& files) {
  const bool isHere = finding.location.file == path;
  const auto note = llvm::find_if(finding.notes, [&](const Note& one) { return one.location.file == path; });
  // A source shows whatever breaks it. A header shows only what is in it or passes through it.
  if (!isHere && note == finding.notes.end() && !llvm::is_contained(results.files, path)) return std::nullopt;
  const Location noted = note == finding.notes.end() ? Location() : note->location;
  const std::string message = fmt("{0}{1}\non {2}\n{3}", isHere ? "" : describeLocation(finding.location) + ": ",
                                  finding.message, describeTargets(finding.targets, results.targets), finding.help);
  json::Object shown = diagnostic(rangeOf(isHere ? finding.location : noted, files),
                                  static_cast<int>(finding.severity) + 1, finding.rule, StringRef(message).trim());
  if (!isHere) {
    const json::Value place =
        json::Object{{"uri", uriOf(finding.location.file)}, {"range", rangeOf(finding.location, files)}};
    shown["relatedInformation"] =
        json::Array{json::Object{{"location", place}, {"message", jsonText(finding.message)}}};
  }
  json::Object item{{"diagnostic", std::move(shown)}};
  if (finding.fix) item["finding"] = finding;
  if (const auto edit = isHere ? ignoring(finding, llvm::cantFail(files.get(path))) : std::nullopt)
    item["ignore"] = textEdits({*edit}, files);
  return json::Value(std::move(item));
}

}  // namespace

std::string uriOf(StringRef path) {
  return llvm::expectedToOptional(llvm::lsp::URIForFile::fromFile(path)).value_or(llvm::lsp::URIForFile()).uri().str();
}

json::Value answerFor(const std::string& path, const FileReport& report, SourceFiles& files) {
  const Results& results = report.results;
  json::Array items;
  for (const Finding& finding : results.findings) {
    if (auto item = itemFor(finding, path, results, files)) items.push_back(std::move(*item));
  }
  std::vector<Unanalyzed> open = results.unanalyzed;
  keepFirstErrors(open);
  for (const Unanalyzed& entry : open) {
    const std::string targets = entry.targets.empty() ? "" : " on " + describeTargets(entry.targets, results.targets);
    items.push_back(json::Object{
        {"diagnostic", diagnostic(rangeOf(entry.place.file == path ? entry.place : Location(), files), kWarning,
                                  "unknown", fmt("not analysed{0}: {1}", targets, entry.reason))}});
  }
  json::Object arms;
  const auto describe = [&](const TargetSet& set) {
    return set.empty() ? "no target" : describeTargets(set, results.targets);
  };
  for (const auto& [line, onHost, onDevice] : report.arms) {
    arms[std::to_string(line - 1)] = onHost == onDevice ? "Taken on " + describe(onHost)
                                                        : fmt("Taken in host code on {0}, and in device code on {1}",
                                                              describe(onHost), describe(onDevice));
  }
  return json::Object{{"items", std::move(items)}, {"arms", std::move(arms)}};
}

json::Value answerFor(Error error) {
  json::Object item{
      {"diagnostic", diagnostic(topOfFile(), kWarning, "unknown", "not analysed: " + toString(std::move(error)))}};
  return json::Object{{"items", json::Array{json::Value(std::move(item))}}, {"arms", json::Object()}};
}

json::Value textEdits(ArrayRef<Edit> edits, SourceFiles& files) {
  json::Object byFile;
  for (const Edit& edit : edits) {
    const SourceFile& file = llvm::cantFail(files.get(edit.file));
    byFile.try_emplace(file.path, json::Array())
        .first->second.getAsArray()
        ->push_back(json::Object{{"range", rangeAt(file, edit.offset, edit.length)}, {"newText", jsonText(edit.text)}});
  }
  return byFile;
}

StringRef nameAt(StringRef text, unsigned line, unsigned character) {
  for (; line > 0 && !text.empty(); --line) text = text.split('\n').second;
  text = text.split('\n').first;
  size_t offset = 0;
  for (unsigned units = 0; offset < text.size() && units + utf16Units(text[offset]) <= character; ++offset)
    units += utf16Units(text[offset]);
  const auto isWord = [](char one) { return llvm::isAlnum(one) || one == '_'; };
  size_t start = offset;
  while (start > 0 && (isWord(text[start - 1]) || text[start - 1] == ':')) --start;
  return text.slice(start, offset + text.substr(offset).take_while(isWord).size()).ltrim(':');
}

}  // namespace cuvet
