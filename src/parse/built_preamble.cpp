#include "parse/built_preamble.h"

namespace cuvet {

namespace json = llvm::json;

json::Value toJSON(const BuiltPreamble::Header& header) {
  return json::Object{{"path", llvm::toHex(header.path)}, {"includes", header.includes}, {"error", header.hasError}};
}

bool fromJSON(const json::Value& value, BuiltPreamble::Header& header, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string hex;
  return fields && fields.map("path", hex) && llvm::tryGetFromHex(hex, header.path) &&
         fields.map("includes", header.includes) && fields.map("error", header.hasError);
}

json::Value toJSON(const BuiltPreamble& preamble) {
  return json::Object{{"headers", preamble.headers}, {"identifiers", preamble.identifiers}, {"flags", preamble.flags}};
}

bool fromJSON(const json::Value& value, BuiltPreamble& preamble, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("headers", preamble.headers) && fields.map("identifiers", preamble.identifiers) &&
         fields.map("flags", preamble.flags);
}

}  // namespace cuvet
