#pragma once

#include "jobs/prune/worlds.h"

namespace cuvet::prune {

/// A stretch of a file over which no macro changes.
struct Place {
  const Outline* file = nullptr;
  /// How many directives come before it.
  unsigned position = 0;
  /// The arm that a world must take to read it.
  unsigned arm = Outline::kNone;

  static Place before(Site site) { return {site.file, site.index, site.file->parent[site.index]}; }
  auto operator<=>(const Place&) const = default;
};

enum class Presence : uint8_t { Defined, Undefined, Unknown };

/// Where one of the project's macros is defined, in every world and for every file that includes the place.
class MacroPresence {
 public:
  MacroPresence(Tree& tree, const Support& support, Awareness awareness, StringRef name);

  Presence at(Place place);
  /// Whether no compilation that reads the file defines the macro at all.
  bool isForeignTo(const Outline& file);
  /// Whether an #undef can leave it undefined, and does not just make way for a #define.
  bool isEverUndefined() const { return isEverUndefined_; }

 private:
  /// What the directives above a place did last to the macro.
  enum class Effect : uint8_t { None, MayDefine, Defines, Undefines, Unknown };
  using Effects = std::set<Effect>;

  const Effects& effectsAt(Place place);
  const Effects& effectsOnEntry(const Outline& file);
  /// Adds the definitions that a file's includers, or the command line, have made before it is read. Returns the
  /// includers that may have made none.
  std::vector<const Outline*> enter(const Outline& file, Effects& effects);
  /// What a source has before its first line.
  Effect effectOfFlags();
  Effect lastEffect(World& world, const Outline& file, unsigned end, std::set<const Outline*>& seen);
  Effect effectOfInclude(World& world, Site include, std::set<const Outline*>& seen);
  /// Its bindings in the file, and the #includes that may lead to others.
  const std::vector<unsigned>& relevantIn(const Outline& file);
  /// The directive that a world must reach for a binding to have its effect.
  Site decider(Site binding) const;

  Tree& tree_;
  const Support& support_;
  Awareness awareness_;
  StringRef name_;
  SourceSet leading_;
  SourceSet companions_;
  std::vector<Site> lastDefinitions_;
  bool isEverUndefined_ = false;
  std::map<const Outline*, std::vector<unsigned>> relevant_;
  std::map<const Outline*, bool> foreign_;
  std::map<Place, Effects> effects_;
  std::map<const Outline*, Effects> entries_;
};

}  // namespace cuvet::prune
