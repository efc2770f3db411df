#include "facts/replacements.h"

#include <re2/re2.h>

#include "facts/embedded_toml.h"

namespace cuvet {

std::optional<Replacement> replacementFor(StringRef name) {
  static const toml::table kTable = embeddedToml("knowledge/replacements.toml");
  static const auto kPatterns = [] {
    std::vector<std::pair<std::unique_ptr<RE2>, const toml::table*>> patterns;
    for (const toml::table* entry : tablesOf(kTable, "name"))
      patterns.emplace_back(std::make_unique<RE2>("^(?:" + textOf(*entry, "match") + ")$"), entry);
    return patterns;
  }();
  for (const auto& [pattern, entry] : kPatterns) {
    const auto filled = [&](std::string_view key) {
      std::string text;
      RE2::Extract(name.str(), *pattern, textOf(*entry, key), &text);
      return text;
    };
    if (!RE2::FullMatch(name.str(), *pattern)) continue;
    Replacement replacement{filled("advice"),
                            filled("use"),
                            filled("header"),
                            textOf(*entry, "method"),
                            textOf(*entry, "helper"),
                            textOf(*entry, "safe"),
                            textOf(*entry, "differs-in")};
    if (replacement.helper.starts_with("@"))
      replacement.helper = textOf(*kTable["helpers"].as_table(), replacement.helper.substr(1));
    if (replacement.safeBecause.starts_with("@"))
      replacement.safeBecause = textOf(*kTable["reasons"].as_table(), replacement.safeBecause.substr(1));
    if (replacement.advice.empty()) {
      replacement.advice = fmt("use `{0}`{1}", replacement.spelling,
                               replacement.header.empty() ? "" : fmt(" from <{0}>", replacement.header));
    }
    return replacement;
  }
  return std::nullopt;
}

}  // namespace cuvet
