#pragma once

#include <vector>

#include "parse/usage.h"

namespace cuvet {

/// Why a use of a name fails in each pass where it does. A pass is in at most one of the first five sets.
struct Availability {
  const NameUse* use = nullptr;
  /// The release has no such name.
  PassSet absent;
  /// It has the name, but no overload for these arguments.
  PassSet noOverload;
  /// It has a fitting declaration, but not for this architecture.
  PassSet wrongArch;
  PassSet notIncluded;
  /// It is called from the side that it does not run on.
  PassSet wrongSide;
  PassSet deprecated;
  /// The declarations that suit the use, in whichever release.
  std::vector<Declaration> fitting;
  /// The call that the sets are about, if it is one.
  const Call* call = nullptr;
  /// Whether the facts expect the headers that were read to reject it.
  bool failsLocally = false;
  /// Whether the parse found it although the facts say that no included header declares it.
  bool contradictsFacts = false;
  /// The later #include that brings in the type, if this use comes first.
  const Inclusion* lateInclusion = nullptr;

  ReleaseSet fittingReleases() const;
};

/// Whether the name belongs to cuBLAS or another library whose headers an environment takes from a release of their
/// own.
bool isOfSeparateLibrary(const NameUse& use);

std::vector<Availability> assessUses(const ParsedUnit& unit, const Usage& usage);

}  // namespace cuvet
