#include "support/json.h"

namespace cuvet {
namespace json = llvm::json;

void writeJsonDocument(llvm::raw_ostream& out, json::Object object) {
  json::OStream stream(out, 2);
  stream.object([&] {
    stream.attribute("schema", 1);
    for (const auto* member : json::sortedElements(object)) stream.attribute(member->first, member->second);
  });
  out << "\n";
}

json::Value jsonText(StringRef bytes) { return json::isUTF8(bytes) ? bytes.str() : json::fixUTF8(bytes); }

}  // namespace cuvet
