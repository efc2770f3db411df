#include "jobs/port/portable_forms.h"

#include <deque>

#include <re2/re2.h>

#include "facts/embedded_toml.h"

namespace cuvet {
namespace {

const toml::table& forms() {
  static const toml::table kForms = embeddedToml("knowledge/portable-forms.toml");
  return kForms;
}

struct Rewrite {
  explicit Rewrite(const toml::table& entry)
      : from(fmt("^(?:{0})$", textOf(entry, "from")), RE2::Latin1),
        to(textOf(entry, "to")),
        needsVolatile(entry["volatile"].value_or(false)) {}

  RE2 from;
  std::string to;
  bool needsVolatile;
};

std::deque<Rewrite> rewritesIn(const char* table) {
  std::deque<Rewrite> rewrites;
  for (const toml::table* entry : tablesOf(forms(), table)) rewrites.emplace_back(*entry);
  return rewrites;
}

std::optional<std::string> rewrite(const std::deque<Rewrite>& rewrites, std::string text, bool isVolatile) {
  for (const Rewrite& one : rewrites) {
    if ((isVolatile || !one.needsVolatile) && RE2::Replace(&text, one.from, one.to)) return text;
  }
  return std::nullopt;
}

}  // namespace

std::string supportText(StringRef name) { return std::string(embeddedFile("port-support/" + name.str())); }

std::string supportPathFrom(StringRef fileName, StringRef name) {
  std::string path;
  for (size_t depth = fileName.count('/'); depth > 0; --depth) path += "../";
  return fmt("{0}{1}/{2}", path, kSupportFolder, name);
}

Strings supportHeadersFor(StringRef code) {
  Strings headers;
  for (const auto& [name, header] : *forms()["namespaces"].as_table()) {
    if (code.contains(std::string(name.str()) + "::")) headers.push_back(header.value_or(std::string()));
  }
  return headers;
}

std::string supportHeaderInPlaceOf(StringRef header) { return textOf(*forms()["headers"].as_table(), header); }

std::optional<std::string> portableNameFor(StringRef cuda) {
  static const std::deque<Rewrite> kNames = rewritesIn("names");
  return rewrite(kNames, cuda.str(), false);
}

std::optional<std::string> portableFormOfPtx(StringRef shape, bool isVolatile) {
  static const std::deque<Rewrite> kInstructions = rewritesIn("ptx");
  return rewrite(kInstructions, shape.str(), isVolatile);
}

}  // namespace cuvet
