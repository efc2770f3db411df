#include "facts/api_lookup.h"

#include <re2/re2.h>

#include "facts/replacements.h"
#include "source/language.h"

namespace cuvet {
namespace {

ApiEntry::Form formOf(const Declaration& declaration) {
  ApiEntry::Form form{declaration.kind.str(), {}, declaration.releases};
  if (declaration.isFunction()) {
    form.declaration = (declaration.name + declaration.detail).str();
    std::ranges::replace(form.declaration, ';', ',');
    RE2::GlobalReplace(&form.declaration, R"(=([,)]))", R"( = ...\1)");
    RE2::GlobalReplace(&form.declaration, R"(\?)", "T");
  } else if (!declaration.detail.empty()) {
    form.declaration += " = " + declaration.detail.str();
  }
  const std::array<std::pair<bool, std::string>, 6> properties = {
      {{declaration.host, "host"},
       {declaration.device, "device"},
       {declaration.minArch > 0, fmt("sm_{0}+", declaration.minArch)},
       {declaration.endArch < INT_MAX, fmt("below sm_{0}", declaration.endArch)},
       {declaration.optIn, "C++20 or opt-in"},
       {declaration.deprecated, "deprecated"}}};
  for (const auto& [holds, text] : properties) {
    if (holds) form.properties.push_back(text);
  }
  return form;
}

Strings suggestionsFor(StringRef name) {
  constexpr size_t kLimit = 5;
  Strings names = cudaFacts().allNames();
  for (const Row& row : cudaFacts().rowsStartingWith("headers", "")) {
    if (row.fields[1] == "public") names.push_back(row.fields[0].str());
  }
  Strings suggestions;
  const std::string last = "::" + (name.contains("::") ? name.rsplit("::").second : name).str();
  llvm::copy_if(names, std::back_inserter(suggestions),
                [&](StringRef known) { return known.ends_with(last) && !known.contains("detail"); });
  llvm::stable_sort(suggestions, [](const std::string& a, const std::string& b) { return a.size() < b.size(); });
  Strings near = nearNames(name, names, kLimit);
  near.insert(name.contains("::") ? near.end() : near.begin(), suggestions.begin(), suggestions.end());
  Strings unique;
  for (const std::string& suggestion : near) {
    if (unique.size() < kLimit) appendUnique(unique, suggestion);
  }
  return unique;
}

}  // namespace

std::string plainApiName(StringRef typed) {
  typed = typed.trim(" <>\"`").split('(').first.split('<').first;
  typed.consume_front("::");
  std::string name = typed.str();
  if (!typed.contains('/') && !cudaFacts().hasHeader(typed) && !isHeaderFile(typed))
    RE2::GlobalReplace(&name, R"(\.|->)", "::");
  return name;
}

ApiEntry lookUpApi(StringRef name) {
  const Family& facts = cudaFacts();
  ApiEntry entry{plainApiName(name)};
  entry.releases = facts.releasesWithHeader(entry.name);
  const std::vector<Declaration>& declarations = facts.declarations(entry.name);
  for (const Declaration& declaration : declarations) {
    entry.releases |= declaration.releases;
    const ApiEntry::Form form = formOf(declaration);
    const auto same = llvm::find_if(entry.forms, [&](const auto& other) {
      return other.declaration == form.declaration && other.properties == form.properties;
    });
    (same == entry.forms.end() ? entry.forms.emplace_back(form) : *same).releases |= form.releases;
  }
  llvm::stable_sort(entry.forms,
                    [](const auto& a, const auto& b) { return a.releases.oldest() < b.releases.oldest(); });
  for (StringRef owner = entry.name; !declarations.empty() && entry.header.empty(); owner = owner.rsplit("::").first) {
    const std::vector<Declaration>& owners = facts.declarations(owner);
    if (!owners.empty()) entry.header = facts.supplier(owners, facts.all()).value_or("");
    if (!owner.contains("::")) break;
  }
  if (const auto replacement = replacementFor(entry.name)) entry.replacement = replacement->advice;
  if (entry.releases.empty()) entry.suggestions = suggestionsFor(entry.name);
  return entry;
}

}  // namespace cuvet
