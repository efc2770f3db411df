#include "jobs/prune/presence.h"

#include <llvm/Support/Path.h>

#include "support/files.h"

namespace cuvet::prune {
namespace {

using Kind = Directive::Kind;

/// Whether a #define of the same macro comes next, with nothing but #endif between.
bool makesWay(Site undef, StringRef name) {
  const Outline& file = *undef.file;
  unsigned next = undef.index + 1;
  while (next < file.size() && !file[next - 1].codeFollows && file[next].kind == Kind::Endif) ++next;
  return next < file.size() && !file[next - 1].codeFollows && file[next].macro && file[next].macro->name == name;
}

}  // namespace

MacroPresence::MacroPresence(Tree& tree, const Support& support, Awareness awareness, StringRef name)
    : tree_(tree), support_(support), awareness_(awareness), name_(name) {
  for (const Site site : tree.bindings(name)) {
    leading_.insert(tree.indexOf(*site.file));
    awareness_.learnFromArmsAround(site);
    if (site.directive().kind == Kind::Undef) {
      isEverUndefined_ |= !makesWay(site, name);
      continue;
    }
    if (!lastDefinitions_.empty() && lastDefinitions_.back().file == site.file) lastDefinitions_.pop_back();
    lastDefinitions_.push_back(site);
  }
  for (const Site site : lastDefinitions_) companions_ |= tree.inventory.companionsOf(tree.indexOf(*site.file));
  leading_ = tree.inventory.withIncluders(leading_);
}

bool MacroPresence::isForeignTo(const Outline& file) {
  if (lastDefinitions_.empty()) return true;
  const auto [entry, isNew] = foreign_.try_emplace(&file, false);
  if (!isNew || companions_.contains(tree_.indexOf(file))) return entry->second;
  const Inventory& inventory = tree_.inventory;
  const SourceSet readers = inventory.withIncluders(SourceSet::of(tree_.indexOf(file)));
  // A header that nothing includes is there for others, who may include the definition first.
  for (const size_t reader : readers) {
    const Source& source = inventory.sources[reader];
    if (source.hasComputedInclude || (source.includers.empty() && !languageOf(source.path))) return false;
  }
  return entry->second = true;
}

Presence MacroPresence::at(Place place) {
  if (isForeignTo(*place.file)) return Presence::Undefined;
  Effects effects = effectsAt(place);
  const bool isOpen = effects.erase(Effect::None) > 0 || effects.contains(Effect::MayDefine);
  if (isOpen) effects.insert(effectsOnEntry(*place.file).begin(), effectsOnEntry(*place.file).end());
  if (effects.contains(Effect::Unknown)) return Presence::Unknown;
  // Only a comment or a string includes the file.
  if (isOpen && effectsOnEntry(*place.file).empty()) return Presence::Unknown;
  if (!effects.contains(Effect::Undefines)) return Presence::Defined;
  return effects.size() == 1 ? Presence::Undefined : Presence::Unknown;
}

const MacroPresence::Effects& MacroPresence::effectsAt(Place place) {
  const std::vector<unsigned>& relevant = relevantIn(*place.file);
  const auto above = llvm::lower_bound(relevant, place.position);
  place.position = above == relevant.begin() ? 0 : *std::prev(above) + 1;
  const auto [entry, isNew] = effects_.try_emplace(place);
  Effects& effects = entry->second;
  if (!isNew) return effects;
  const auto gather = [&](Site arm) {
    effects.clear();
    Awareness awareness = awareness_;
    if (arm.index != Outline::kNone) {
      awareness.learnFrom(arm.directive());
      awareness.learnFromArmsAround(arm);
    }
    World world(tree_, support_, awareness, {place.file, 0});
    const bool isComplete = world.always([&] {
      std::set<const Outline*> seen = {place.file};
      if (world.enters(arm)) effects.insert(lastEffect(world, *place.file, place.position, seen));
      return true;
    });
    if (!isComplete) effects.insert(Effect::Unknown);
  };
  // Most places need none of their own conditions, which only multiply the worlds.
  gather({place.file, Outline::kNone});
  if (effects.size() > 1 && place.arm != Outline::kNone) gather({place.file, place.arm});
  return effects;
}

const MacroPresence::Effects& MacroPresence::effectsOnEntry(const Outline& file) {
  const auto [entry, isNew] = entries_.try_emplace(&file);
  if (!isNew) return entry->second;
  std::set<const Outline*> seen = {&file};
  for (std::vector<const Outline*> pending = {&file}; !pending.empty();) {
    const Outline* next = pending.back();
    pending.pop_back();
    for (const Outline* includer : enter(*next, entry->second)) {
      if (seen.insert(includer).second) pending.push_back(includer);
    }
  }
  return entry->second;
}

std::vector<const Outline*> MacroPresence::enter(const Outline& file, Effects& effects) {
  const Inventory& inventory = tree_.inventory;
  const unsigned self = tree_.indexOf(file);
  const Source& source = inventory.sources[self];
  if (languageOf(source.path)) {
    effects.insert(effectOfFlags());
  } else if (source.includers.empty() || inventory.build.forcedFiles.contains(llvm::sys::path::filename(source.path))) {
    effects.insert(Effect::Unknown);
  }
  std::vector<const Outline*> open;
  for (const unsigned other : source.includers) {
    const Outline* includer = tree_.outline(inventory.sources[other].path);
    if (includer == nullptr) {
      effects.insert(Effect::Unknown);
      continue;
    }
    for (const unsigned index : includer->includes) {
      const Site include{includer, index};
      const bool isComputed = !HeaderName::parse(include.directive().tokens);
      if (!isComputed && !llvm::is_contained(tree_.candidates(include), self)) continue;
      for (const Effect effect : effectsAt(Place::before(include))) {
        if (effect == Effect::None || effect == Effect::MayDefine) open.push_back(includer);
        if (effect != Effect::None) effects.insert(effect);
      }
    }
  }
  return open;
}

MacroPresence::Effect MacroPresence::effectOfFlags() {
  const Inventory& inventory = tree_.inventory;
  for (const std::string& path : inventory.build.alwaysForced) {
    const Outline* header = isFile(path) ? tree_.outline(path) : nullptr;
    if (header != nullptr && effectsAt({header, header->size()}) == Effects{Effect::Defines}) return Effect::Defines;
  }
  const auto isForced = [&](Site site) { return inventory.isForced(tree_.indexOf(*site.file)); };
  return llvm::any_of(lastDefinitions_, isForced) ? Effect::Unknown : Effect::Undefines;
}

MacroPresence::Effect MacroPresence::lastEffect(World& world, const Outline& file, unsigned end,
                                                std::set<const Outline*>& seen) {
  const std::vector<unsigned>& relevant = relevantIn(file);
  bool mayDefine = false;
  for (const unsigned index : llvm::reverse(llvm::make_range(relevant.begin(), llvm::lower_bound(relevant, end)))) {
    const Site site{&file, index};
    const Kind kind = site.directive().kind;
    if (!world.reaches(kind == Kind::Include ? site : decider(site))) continue;
    if (kind == Kind::Define) return Effect::Defines;
    const Effect effect = kind == Kind::Undef ? Effect::Undefines : effectOfInclude(world, site, seen);
    if (effect == Effect::Undefines && mayDefine) return Effect::Unknown;
    if (effect != Effect::None && effect != Effect::MayDefine) return effect;
    mayDefine |= effect == Effect::MayDefine;
  }
  return mayDefine ? Effect::MayDefine : Effect::None;
}

MacroPresence::Effect MacroPresence::effectOfInclude(World& world, Site include, std::set<const Outline*>& seen) {
  Effects effects;
  for (const unsigned source : tree_.candidates(include)) {
    const Outline* header = tree_.outline(tree_.inventory.sources[source].path);
    if (header == nullptr) return Effect::Unknown;
    effects.insert(seen.insert(header).second ? lastEffect(world, *header, header->size(), seen) : Effect::None);
  }
  if (effects == Effects{Effect::None}) return Effect::None;
  // A header with a guard does nothing the second time, so an #undef elsewhere may have had the last word.
  if (isEverUndefined_ || effects.contains(Effect::Unknown)) return Effect::Unknown;
  // So too if the header is being read already, and included this file before it got to the definition.
  const auto includesThisFirst = [&](Site site) { return tree_.mayIncludeBefore(site, *include.file); };
  const bool isCertain = effects == Effects{Effect::Defines} && llvm::none_of(lastDefinitions_, includesThisFirst);
  return isCertain ? Effect::Defines : Effect::MayDefine;
}

const std::vector<unsigned>& MacroPresence::relevantIn(const Outline& file) {
  const auto [entry, isNew] = relevant_.try_emplace(&file);
  if (!isNew) return entry->second;
  entry->second = file.bindings.lookup(name_);
  for (const unsigned index : file.includes) {
    const bool isComputed = !HeaderName::parse(file[index].tokens);
    const auto leads = [&](unsigned source) { return leading_.contains(source); };
    if (isComputed || llvm::any_of(tree_.candidates({&file, index}), leads)) entry->second.push_back(index);
  }
  llvm::sort(entry->second);
  return entry->second;
}

// Whichever way `#ifndef X` goes, X is defined after the `#define X` within it.
Site MacroPresence::decider(Site binding) const {
  const unsigned arm = binding.file->parent[binding.index];
  if (arm == Outline::kNone || (*binding.file)[arm].kind != Kind::If) return binding;
  std::string test;
  for (const Token& token : (*binding.file)[arm].condition()) {
    if (!token.is("(") && !token.is(")")) test += token.text;
  }
  const StringRef guard = binding.directive().kind == Kind::Define ? "!defined" : "defined";
  return test == (guard + name_).str() ? Site{binding.file, arm} : binding;
}

}  // namespace cuvet::prune
