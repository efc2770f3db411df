#include "engine/kinship.h"

#include <map>

#include "rules/ast_rule.h"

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

/// In a prototype, or in a template that nothing instantiates, only the name has to exist.
bool isOnlyNamed(const AstContext& context, SourceLocation location) {
  const clang::FunctionDecl* function = context.functionAround(location);
  return function != nullptr && (function->isDependentContext() || !function->doesThisDeclarationHaveABody());
}

}  // namespace

Kinship::Kinship() : toolkits_(cudaFacts().releases().size()), libraries_(toolkits_) {}

void Kinship::add(const AstContext& context) {
  for (const Availability& use : context.uses) {
    const Family& family = *use.use->family;
    if (&family == &libstdcxxFacts() && !use.notIncluded.empty() && !use.contradictsFacts) {
      const auto header = family.supplier(use.fitting, family.all());
      if (header && family.releasesWithHeader(*header) == family.all() && context.command.language != Language::C)
        appendUnique(forgottenHeaders_, *header);
    }
    if (&family != &cudaFacts()) continue;
    const SourceLocation location = use.use->location;
    if (!isInNamespace(use.use->name())) {
      splitBy(use);
    } else if (!isOnlyNamed(context, location)) {
      usesTemplates_ = true;
      usesTemplatesOnHostAlone_ |= !context.unit.liveAt(location).intersects(context.passes.device);
    }
  }
}

void Kinship::splitBy(const Availability& use) {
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
  return json::Object{{"toolkits", kinship.toolkits_},
                      {"libraries", kinship.libraries_},
                      {"templates", kinship.usesTemplates_},
                      {"forgotten", kinship.forgottenHeaders_},
                      {"hostTemplates", kinship.usesTemplatesOnHostAlone_}};
}

bool fromJSON(const json::Value& value, Kinship& kinship, json::Path path) {
  json::ObjectMapper fields(value, path);
  const size_t count = cudaFacts().releases().size();
  return fields && fields.map("toolkits", kinship.toolkits_) && fields.map("libraries", kinship.libraries_) &&
         fields.map("templates", kinship.usesTemplates_) && fields.map("forgotten", kinship.forgottenHeaders_) &&
         fields.map("hostTemplates", kinship.usesTemplatesOnHostAlone_) && kinship.toolkits_.size() == count &&
         kinship.libraries_.size() == count;
}

}  // namespace cuvet
