#pragma once

#include "jobs/prune/cuts.h"
#include "jobs/prune/worlds.h"

namespace cuvet::prune {

/// Something that prune did, would do or would not do at one line.
struct PruneNote {
  Location location;
  /// "dead-arm", "always-taken", "simplified", "retired"; or, for what stays, "floor-check", "wrong-units",
  /// "build-test".
  std::string kind;
  std::string message;
};

/// The change to one conditional and those within it.
struct Fold {
  const Outline* file = nullptr;
  /// Its #if.
  unsigned conditional = 0;
  /// What was assumed of it.
  Awareness awareness;
  std::vector<Edit> edits;
  std::vector<PruneNote> notes;

  /// The offset of its #if, or of the comment above that goes with it.
  unsigned begin() const { return std::min((*file)[conditional].begin, edits.front().offset); }
};

struct Folding {
  std::vector<Fold> folds;
  std::vector<PruneNote> kept;
};

/// The edits that cut from one file the arms and terms that are the same on every supported toolchain.
Folding foldConditions(Tree& tree, const Support& support, Awareness awareness, const Outline& file);

}  // namespace cuvet::prune
