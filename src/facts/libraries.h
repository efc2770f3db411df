#pragma once

#include <map>

#include "model/target.h"

namespace cuvet {

/// A library that can be a part of a target. knowledge/target-libraries.toml describes the fields.
struct Library {
  struct Release {
    Version version;
    /// As its package has it.
    std::string pin;
    /// The CUDA releases for which its makers built it, if they choose.
    std::vector<Version> cuda;
    Strings debianSuites;
    Strings debianPackages;
  };

  std::string name;
  std::string headers;
  std::string names;
  Strings umbrellas;
  Strings landmarks;
  std::string wheel;
  std::string conda;
  std::string folder;
  Strings include;
  bool isC = false;
  /// The compiler that brings it, if no target names it.
  std::string compiler;
  /// Oldest first.
  std::vector<Release> releases;

  const Release* find(Version version) const;
  bool ownsHeader(StringRef header) const;
};

ArrayRef<Library> knownLibraries();
const Library* findLibrary(StringRef name);
/// ROCm for a HIP target and SYCL for DPC++, if the headers of its release can be had.
std::optional<LibraryPart> libraryOfCompiler(const Target& target);

/// The versions that a range of this library stands for, oldest first. Those of cuvet.toml count too.
std::vector<Version> libraryVersions(StringRef name, const OwnLibraries& own = {});
/// The newest version that was built for this CUDA release, or else for the nearest one; without such pairs, the
/// newest.
Version libraryVersionFor(StringRef name, Version cuda, const OwnLibraries& own = {});

/// Whether its makers built this version for this CUDA release.
bool isReleasedPair(const LibraryPart& part, Version cuda);
/// Whether the library's own headers are known to compile with this CUDA release.
bool isKnownToSuit(const LibraryPart& part, Version cuda);

}  // namespace cuvet
