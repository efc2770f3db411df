#include "engine/open_error.h"

namespace cuvet {

namespace json = llvm::json;

json::Value toJSON(const OpenError& error) {
  return json::Object{{"entry", error.entry},
                      {"party", static_cast<int>(error.party)},
                      {"finding", error.finding},
                      {"needsNoWitness", error.needsNoWitness},
                      {"mayBeStandIns", error.mayBeStandIns}};
}

bool fromJSON(const json::Value& value, OpenError& error, json::Path path) {
  json::ObjectMapper fields(value, path);
  int party = 0;
  if (!fields || !fields.map("entry", error.entry) || !fields.map("party", party)) return false;
  error.party = static_cast<OpenError::Party>(party);
  return fields.map("finding", error.finding) && fields.map("needsNoWitness", error.needsNoWitness) &&
         fields.map("mayBeStandIns", error.mayBeStandIns);
}

}  // namespace cuvet
