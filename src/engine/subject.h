#pragma once

#include "parse/preamble.h"
#include "project/traced_unit.h"

namespace cuvet {

/// What must be known of a unit to plan its parses in any environment. It comes from one trace.
struct Subject {
  const Unit& unit;
  ArrayRef<Target> targets;
  Passes passes;
  /// The sets of passes that read the same text.
  std::vector<PassSet> classes;
  /// A few of them, cut down to MSVC's passes, that between them take every arm that those take.
  std::vector<PassSet> classesOnWindows;
  /// In the environment of the trace.
  Dialect dialect;
  std::optional<Preamble> preamble;
  /// The toolkit's headers that it includes.
  std::set<std::string> toolkitHeaders;
  /// The project's files that it reads.
  std::vector<const SourceFile*> files;
  /// Changes when anything does, but the environment, on which its analysis depends.
  std::string identity;
  bool hasTargetedArms = false;
  /// The oldest standard that its dependencies accept; 0 if they do not object to the one that it has.
  int leastStandard = 0;
  /// Whether it includes a header that the environment's release has, and that is not here.
  bool lacksToolkitHeader = false;

  /// The standard in which it is parsed for a target that has `standard`. Where a header of `release` needs a later
  /// one, a rule says so, and the rest of the file is still worth reading.
  int standardIn(Version release, int standard) const;

  template <class Predicate>
  TargetSet targetsWhere(Predicate predicate) const {
    return passes.targetsOf(passes.whereTarget(predicate));
  }
};

std::unique_ptr<Subject> subjectOf(const Unit& unit, ArrayRef<Target> targets, const TracedUnit& traced,
                                   const Environment& environment);

}  // namespace cuvet
