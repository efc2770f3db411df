#include "compile/cell.h"

#include <array>

#include "support/json.h"

namespace cuvet {
namespace json = llvm::json;

namespace {

constexpr std::array<StringRef, 3> kResults = {"pass", "fail", "unavailable"};

json::Object placeToJson(const LogPlace& place) {
  if (place.file.empty()) return json::Object{{"file", nullptr}, {"line", nullptr}};
  return json::Object{{"file", jsonText(place.file)}, {"line", place.line}};
}

LogPlace placeFrom(const json::Object* object) {
  if (object == nullptr) return {};
  return {object->getString("file").value_or("").str(), static_cast<unsigned>(object->getInteger("line").value_or(0))};
}

}  // namespace

StringRef spelling(Cell::Result result) { return kResults[static_cast<size_t>(result)]; }

json::Value toJSON(const Cell& cell) {
  json::Array causes;
  for (const Cell::Cause& cause : cell.causes) {
    json::Object entry = placeToJson(cause.place);
    entry["message"] = jsonText(cause.message);
    entry["origin"] = placeToJson(cause.origin);
    causes.push_back(std::move(entry));
  }
  return json::Object{{"target", jsonText(cell.target)},
                      {"file", jsonText(cell.file)},
                      {"result", spelling(cell.result)},
                      {"cached", cell.cached},
                      {"causes", std::move(causes)},
                      {"reason", jsonText(cell.reason)},
                      {"command", json::Array(llvm::map_range(cell.command, jsonText))},
                      {"log", jsonText(cell.log)},
                      {"stand_ins", cell.standIns}};
}

bool fromJSON(const json::Value& value, Cell& cell, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string result;
  if (!fields || !fields.map("target", cell.target) || !fields.map("file", cell.file) ||
      !fields.map("result", result) || !fields.map("cached", cell.cached) ||
      !fields.mapOptional("reason", cell.reason) || !fields.mapOptional("command", cell.command) ||
      !fields.mapOptional("log", cell.log) || !fields.mapOptional("stand_ins", cell.standIns)) {
    return false;
  }
  const json::Array* causes = value.getAsObject()->getArray("causes");
  if (causes == nullptr || !llvm::is_contained(kResults, result)) {
    path.report("expected a cell with a result and causes");
    return false;
  }
  cell.result = static_cast<Cell::Result>(llvm::find(kResults, result) - kResults.begin());
  for (const json::Value& cause : *causes) {
    const json::Object* entry = cause.getAsObject();
    if (entry != nullptr)
      cell.causes.push_back(
          {entry->getString("message").value_or("").str(), placeFrom(entry), placeFrom(entry->getObject("origin"))});
  }
  return true;
}

}  // namespace cuvet
