#include "check/kinship.h"

#include <map>

#include "frontend/availability.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

/// Parts every group into the releases that are in `set` and those that are not.
void split(std::vector<int>& groups, ReleaseSet set) {
  std::map<std::pair<int, bool>, int> numbers;
  for (const auto [position, group] : llvm::enumerate(groups))
    group = numbers.try_emplace({group, set.contains(position)}, numbers.size()).first->second;
}

bool areAlike(ArrayRef<int> groups, Version a, Version b) {
  const std::vector<Version>& releases = cudaFacts().releases();
  if (!cudaFacts().knows(a) || !cudaFacts().knows(b)) return a == b;
  return groups[llvm::find(releases, a) - releases.begin()] == groups[llvm::find(releases, b) - releases.begin()];
}

bool isInNamespace(StringRef name) {
  const auto [outer, rest] = name.split("::");
  return !rest.empty() &&
         llvm::any_of(cudaFacts().declarations(outer), [](const Declaration& one) { return one.kind == "namespace"; });
}

}  // namespace

Kinship::Kinship() : toolkits_(cudaFacts().releases().size()), libraries_(toolkits_) {}

void Kinship::add(const Availability& use) {
  if (use.use->family != &cudaFacts()) return;
  usesTemplates_ |= isInNamespace(use.use->name());
  // The file that declares a name may differ, and so may the value of a version macro.
  std::map<std::pair<StringRef, StringRef>, ReleaseSet> byShape;
  for (const Declaration& one : use.fitting) byShape[{one.kind, one.isFunction() ? one.detail : ""}] |= one.releases;
  if (llvm::all_of(llvm::make_second_range(byShape), [](ReleaseSet set) { return set == cudaFacts().all(); })) return;
  std::vector<int>& groups = isOfSeparateLibrary(*use.use) ? libraries_ : toolkits_;
  for (const ReleaseSet releases : llvm::make_second_range(byShape)) split(groups, releases);
}

bool Kinship::haveAlikeToolkits(Version a, Version b) const {
  return usesTemplates_ ? a == b : areAlike(toolkits_, a, b);
}

bool Kinship::haveAlikeLibraries(Version a, Version b) const { return areAlike(libraries_, a, b); }

json::Value toJSON(const Kinship& kinship) {
  return json::Object{
      {"toolkits", kinship.toolkits_}, {"libraries", kinship.libraries_}, {"templates", kinship.usesTemplates_}};
}

bool fromJSON(const json::Value& value, Kinship& kinship, json::Path path) {
  json::ObjectMapper fields(value, path);
  const size_t count = cudaFacts().releases().size();
  return fields && fields.map("toolkits", kinship.toolkits_) && fields.map("libraries", kinship.libraries_) &&
         fields.map("templates", kinship.usesTemplates_) && kinship.toolkits_.size() == count &&
         kinship.libraries_.size() == count;
}

}  // namespace cuvet
