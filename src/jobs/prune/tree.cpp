#include "jobs/prune/tree.h"

#include "jobs/prune/version_macros.h"

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;

constexpr unsigned kIncludeDepthLimit = 12;

/// Whether `a || b` stands in its body outside parentheses, so that a use of it is not one operand.
bool spillsOver(const Macro& macro) {
  return Formula::parse(macro.body).operands.size() > 1 && closingBracket(macro.body, 0) != macro.body.size() - 1;
}

}  // namespace

Outline::Outline(const SourceFile& source)
    : source(source), parent(size(), kNone), previous(size(), kNone), epoch(size()) {
  std::vector<unsigned> open;
  unsigned changes = 0;
  for (const auto [index, directive] : llvm::enumerate(source.directives)) {
    if (directive.kind == Kind::Elif || directive.kind == Kind::Else || directive.kind == Kind::Endif) {
      previous[index] = open.back();
      open.pop_back();
    }
    if (!open.empty()) parent[index] = open.back();
    if (directive.opensArm()) open.push_back(index);
    depth = std::max(depth, open.size());
    epoch[index] = directive.opensArm() && previous[index] != kNone ? epoch[previous[index]] : changes;
    changes += static_cast<unsigned>(
        llvm::is_contained({Kind::Define, Kind::Undef, Kind::Include, Kind::Pragma}, directive.kind));
    if (directive.kind == Kind::Include) includes.push_back(index);
    if ((directive.kind == Kind::Define || directive.kind == Kind::Undef) && !directive.tokens.empty())
      bindings[directive.tokens.front().text].push_back(index);
    if (!directive.hasCondition()) continue;
    for (const Token& token : directive.tokens) firstTest.try_emplace(token.text, index);
  }
}

unsigned Outline::armAfter(unsigned count) const {
  if (count == 0) return kNone;
  return (*this)[count - 1].opensArm() ? count - 1 : parent[count - 1];
}

Tree::Tree(const Inventory& inventory, const OtherReaders& readers, const Support& support, SourceFiles& files)
    : inventory(inventory), readers(readers), files_(files) {
  spreadVersioning(support);
}

void Tree::spreadVersioning(const Support& support) {
  std::set<unsigned> pending;
  const auto add = [&](StringRef name) {
    if (versioned_.insert(name).second) pending.insert(inventory.testers(name).begin(), inventory.testers(name).end());
  };
  llvm::for_each(versionMacros(), add);
  for (const StringRef library : llvm::make_first_range(support.libraries))
    llvm::for_each(versionMacrosOf(library), add);
  while (!pending.empty()) {
    const std::string& path = inventory.sources[pending.extract(pending.begin()).value()].path;
    versionedFiles_.insert(path);
    const Outline* file = outline(path);
    if (file == nullptr) continue;
    // Whether each arm, or one before it or around it, asks about a version.
    std::vector<bool> depends(file->size());
    for (unsigned index = 0; index < depends.size(); ++index) {
      const Directive& directive = (*file)[index];
      const auto holds = [&](unsigned other) { return other != Outline::kNone && depends[other]; };
      if (!directive.opensArm() && !directive.macro) continue;
      depends[index] = holds(file->parent[index]) || holds(file->previous[index]) || isVersioned(directive.tokens);
      if (directive.macro && depends[index]) add(directive.macro->name);
    }
  }
}

bool Tree::isVersioned(ArrayRef<Token> tokens) const {
  return llvm::any_of(tokens, [&](const Token& token) { return token.isIdentifier() && isVersioned(token.text); });
}

const Outline* Tree::outline(const std::string& path) {
  const auto [entry, isNew] = outlines_.try_emplace(path);
  if (!isNew) return entry->second.get();
  if (auto source = files_.get(path)) {
    entry->second = std::make_unique<Outline>(*source);
  } else {
    problems[path] = toString(source.takeError());
  }
  return entry->second.get();
}

const std::vector<Site>& Tree::bindings(StringRef name) {
  const auto [entry, isNew] = bindings_.try_emplace(name);
  std::vector<Site>& sites = entry->second;
  if (!isNew) return sites;
  for (const unsigned binder : inventory.binders(name)) {
    const Source& source = inventory.sources[binder];
    const Outline* file = outline(source.path);
    if (file != nullptr && file->bindings.contains(name)) {
      for (const unsigned index : file->bindings.at(name)) sites.push_back({file, index});
    } else if (file == nullptr || usesNvrtc(source.text)) {
      boundUnseen_.insert(name);
    }
  }
  return sites;
}

bool Tree::isBoundUnseen(StringRef name) {
  bindings(name);
  return boundUnseen_.contains(name) || inventory.isRestored(name);
}

bool Tree::isOverridable(StringRef name) {
  const auto [entry, isNew] = overridable_.try_emplace(name);
  if (!isNew) return entry->second;
  return entry->second = llvm::any_of(bindings(name), [&](Site site) {
           const auto test = site.file->firstTest.find(name);
           return test != site.file->firstTest.end() && test->second < site.index;
         });
}

std::vector<unsigned> Tree::candidates(Site include) const {
  const auto header = HeaderName::parse(include.directive().tokens);
  return header ? inventory.resolve(*header, indexOf(*include.file)) : std::vector<unsigned>();
}

const Outline* Tree::included(Site include) {
  const auto [entry, isNew] = included_.try_emplace(include);
  if (!isNew) return entry->second;
  const std::vector<unsigned> found = candidates(include);
  return entry->second = found.size() == 1 ? outline(inventory.sources[found.front()].path) : nullptr;
}

const std::vector<Site>& Tree::includesLeadingTo(const Outline& file, const std::string& goal,
                                                 llvm::function_ref<bool(Site)> isWanted, unsigned depth) {
  const auto [entry, isNew] = leading_.try_emplace({&file, goal});
  if (!isNew || depth >= kIncludeDepthLimit) return entry->second;
  // The list stays empty until it is complete, which ends a cycle of includes.
  std::vector<Site> found;
  for (const unsigned index : file.includes) {
    const Site include{&file, index};
    if (isWanted(include) ||
        (included(include) != nullptr && !includesLeadingTo(*included(include), goal, isWanted, depth + 1).empty()))
      found.push_back(include);
  }
  return entry->second = std::move(found);
}

bool Tree::mayMeet(const Outline& file, const Outline& other) const {
  return inventory.companionsOf(indexOf(file)).contains(indexOf(other));
}

bool Tree::mayIncludeBefore(Site site, const Outline& other) {
  const std::vector<unsigned>& all = site.file->includes;
  const auto above = ArrayRef(all).take_front(llvm::lower_bound(all, site.index) - all.begin());
  if (site.file == &other || above.empty()) return false;
  const auto [entry, isNew] = reach_.try_emplace({site.file, above.back()});
  if (isNew) {
    SourceSet direct;
    for (const unsigned index : above) {
      for (const unsigned source : candidates({site.file, index})) direct.insert(source);
    }
    entry->second = inventory.withIncluded(direct);
  }
  return entry->second.contains(indexOf(other));
}

bool Tree::maySpillOver(StringRef name) {
  const auto [entry, isNew] = spilling_.try_emplace(name);
  bool& spills = entry->second;
  if (!isNew) return spills;
  return spills = llvm::any_of(bindings(name), [&](Site site) {
           const std::optional<Macro>& macro = site.directive().macro;
           if (!macro || macro->body.empty()) return false;
           return spillsOver(*macro) || (macro->body.size() == 1 && maySpillOver(macro->body.front().text));
         });
}

const Formula& Tree::formula(Site arm) {
  const auto [entry, isNew] = formulas_.try_emplace(arm);
  auto& [tokens, formula] = entry->second;
  if (!isNew) return formula;
  tokens = arm.directive().condition();
  const bool isOneTerm =
      llvm::any_of(tokens, [&](const Token& token) { return token.isIdentifier() && maySpillOver(token.text); });
  return formula = isOneTerm ? Formula{Formula::Kind::Term, tokens} : Formula::parse(tokens);
}

}  // namespace cuvet::prune
