#include "facts/components.h"

#include <re2/re2.h>

#include "facts/embedded_toml.h"

namespace cuvet {
namespace {

Component read(const toml::table& table, StringRef ownName) {
  const auto text = [&](std::string_view key) {
    std::string value = textOf(table, key);
    RE2::GlobalReplace(&value, R"(\{name\})", ownName.lower());
    return value;
  };
  Component component{text("name"),    text("origin"), text("apt"),    text("conda"), text("pip"),
                      text("windows"), text("link"),   text("target"), text("note")};
  if (const toml::table* sonames = table["sonames"].as_table()) {
    for (const auto& [number, releases] : *sonames) {
      for (const toml::node& release : *releases.as_array())
        component.sonames[std::stoi(std::string(number))].push_back(release.value_or(0));
    }
  }
  return component;
}

}  // namespace

std::vector<int> Component::releasesWithSoname(int number) const {
  return sonames.contains(number) ? sonames.at(number) : std::vector{number};
}

std::optional<Component> componentWith(Component::Part part, StringRef name) {
  static const toml::table kKnowledge = embeddedToml("knowledge/components.toml");
  constexpr std::array kKeys = {"headers", "libraries", "symbols", "packages", "programs"};
  RE2::Options options(RE2::Latin1);
  options.set_case_sensitive(part == Component::Part::Symbol);
  for (const toml::table* table : tablesOf(kKnowledge, "component")) {
    const std::string pattern = textOf(*table, kKeys.at(static_cast<size_t>(part)));
    std::string ownName;
    // The added group keeps a pattern without one valid for the capture.
    if (!pattern.empty() && RE2::FullMatch(name.str(), RE2("(?:" + pattern + ")()", options), &ownName))
      return read(*table, ownName);
  }
  return std::nullopt;
}

}  // namespace cuvet
