#include "model/ledger.h"

namespace cuvet {
namespace json = llvm::json;

namespace {

// JSON strings must be UTF-8; paths and edited source need not be.
json::Value bytesToJson(StringRef bytes) {
  return json::isUTF8(bytes) ? json::Value(bytes.str()) : json::Array{llvm::toHex(bytes)};
}

std::string bytesFrom(const json::Value& value) {
  if (const auto* encoded = value.getAsArray()) return llvm::fromHex(encoded->front().getAsString().value_or(""));
  return value.getAsString().value_or("").str();
}

unsigned numberFrom(const json::Value& value) { return value.getAsInteger().value_or(0); }

json::Value setToJson(const TargetSet& set) { return json::Array(set); }

TargetSet setFrom(const json::Value& value) {
  TargetSet set;
  for (const json::Value& index : *value.getAsArray()) set.insert(numberFrom(index));
  return set;
}

json::Value locationToJson(const Location& at) {
  return json::Array{bytesToJson(at.file), at.line, at.column, at.length};
}

Location locationFrom(const json::Value& value) {
  const json::Array& fields = *value.getAsArray();
  return {bytesFrom(fields[0]), numberFrom(fields[1]), numberFrom(fields[2]), numberFrom(fields[3])};
}

json::Value fixToJson(const std::optional<Fix>& fix) {
  if (!fix) return nullptr;
  json::Array edits;
  for (const Edit& edit : fix->edits)
    edits.push_back(json::Array{bytesToJson(edit.file), edit.offset, edit.length, bytesToJson(edit.text)});
  return json::Array{json::Value(std::move(edits)), fix->safeBecause, fix->replacedTypes};
}

json::Value flagToJson(const std::optional<FlagFault>& flag) {
  if (!flag) return nullptr;
  json::Array fields{static_cast<int>(flag->kind)};
  for (const std::string& word : flag->words) fields.push_back(bytesToJson(word));
  return fields;
}

std::optional<FlagFault> flagFrom(const json::Value& value) {
  const json::Array* fields = value.getAsArray();
  if (fields == nullptr) return std::nullopt;
  FlagFault flag{static_cast<FlagFault::Kind>(numberFrom(fields->front()))};
  for (const json::Value& word : llvm::drop_begin(*fields)) flag.words.push_back(bytesFrom(word));
  return flag;
}

std::optional<Fix> fixFrom(const json::Value& value) {
  if (value.getAsArray() == nullptr) return std::nullopt;
  const json::Array& fields = *value.getAsArray();
  Fix fix{.safeBecause = bytesFrom(fields[1])};
  for (const json::Value& entry : *fields[0].getAsArray()) {
    const json::Array& edit = *entry.getAsArray();
    fix.edits.push_back({bytesFrom(edit[0]), numberFrom(edit[1]), numberFrom(edit[2]), bytesFrom(edit[3])});
  }
  for (const json::Value& type : *fields[2].getAsArray()) fix.replacedTypes.push_back(bytesFrom(type));
  return fix;
}

}  // namespace

json::Value toJSON(const Finding& finding) {
  json::Array notes;
  for (const Note& note : finding.notes)
    notes.push_back(json::Array{locationToJson(note.location), bytesToJson(note.text), note.isSpelling});
  return json::Array{finding.rule,
                     static_cast<int>(finding.severity),
                     static_cast<int>(finding.evidence),
                     locationToJson(finding.location),
                     bytesToJson(finding.message),
                     bytesToJson(finding.help),
                     json::Value(std::move(notes)),
                     fixToJson(finding.fix),
                     setToJson(finding.targets),
                     flagToJson(finding.flag),
                     bytesToJson(finding.header)};
}

bool fromJSON(const json::Value& value, Finding& finding, json::Path /*path*/) {
  const json::Array* array = value.getAsArray();
  if (array == nullptr || array->size() != 11) return false;
  const json::Array& fields = *array;
  finding.rule = bytesFrom(fields[0]);
  finding.severity = static_cast<Severity>(numberFrom(fields[1]));
  finding.evidence = static_cast<Evidence>(numberFrom(fields[2]));
  finding.location = locationFrom(fields[3]);
  finding.message = bytesFrom(fields[4]);
  finding.help = bytesFrom(fields[5]);
  for (const json::Value& entry : *fields[6].getAsArray()) {
    const json::Array& note = *entry.getAsArray();
    finding.notes.push_back({locationFrom(note[0]), bytesFrom(note[1]), note[2].getAsBoolean() == true});
  }
  finding.fix = fixFrom(fields[7]);
  finding.targets = setFrom(fields[8]);
  finding.flag = flagFrom(fields[9]);
  finding.header = bytesFrom(fields[10]);
  return true;
}

json::Value toJSON(const Unanalyzed& entry) {
  return json::Array{bytesToJson(entry.file),     bytesToJson(entry.reason),   setToJson(entry.targets),
                     locationToJson(entry.place), bytesToJson(entry.identity), entry.isParseError};
}

bool fromJSON(const json::Value& value, Unanalyzed& entry, json::Path /*path*/) {
  const json::Array* array = value.getAsArray();
  if (array == nullptr || array->size() != 6) return false;
  const json::Array& fields = *array;
  entry = {bytesFrom(fields[0]),    bytesFrom(fields[1]), setFrom(fields[2]),
           locationFrom(fields[3]), bytesFrom(fields[4]), fields[5] == true};
  return true;
}

json::Value toJSON(const Explained& entry) {
  return json::Array{static_cast<int>(entry.explainer), bytesToJson(entry.file),  locationToJson(entry.place),
                     bytesToJson(entry.subject),        setToJson(entry.targets), entry.count};
}

bool fromJSON(const json::Value& value, Explained& entry, json::Path /*path*/) {
  const json::Array* array = value.getAsArray();
  if (array == nullptr || array->size() != 6) return false;
  const json::Array& fields = *array;
  entry = {static_cast<Explainer>(numberFrom(fields[0])),
           bytesFrom(fields[1]),
           locationFrom(fields[2]),
           bytesFrom(fields[3]),
           setFrom(fields[4]),
           numberFrom(fields[5])};
  return true;
}

json::Value toJSON(const ParseRecord& parse) {
  return json::Array{bytesToJson(parse.file), bytesToJson(parse.description), setToJson(parse.targets)};
}

bool fromJSON(const json::Value& value, ParseRecord& parse, json::Path /*path*/) {
  const json::Array* fields = value.getAsArray();
  if (fields == nullptr || fields->size() != 3) return false;
  parse = {bytesFrom((*fields)[0]), bytesFrom((*fields)[1]), setFrom((*fields)[2])};
  return true;
}

json::Value toJSON(const Ledger& ledger) {
  return json::Object{{"findings", ledger.findings},
                      {"unanalyzed", ledger.unanalyzed},
                      {"explained", ledger.explained},
                      {"parses", ledger.parses}};
}

bool fromJSON(const json::Value& value, Ledger& ledger, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("findings", ledger.findings) && fields.map("unanalyzed", ledger.unanalyzed) &&
         fields.map("explained", ledger.explained) && fields.map("parses", ledger.parses);
}

}  // namespace cuvet
