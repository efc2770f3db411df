#pragma once

#include "model/target.h"
#include "model/version.h"

namespace cuvet {

/// The headers of one pinned package, which cuvet keeps in its store.
struct HeaderSet {
  enum class Kind : uint8_t {
    Toolkit,
    /// One of the toolkit's own, such as cuBLAS.
    Library,
    /// A library that is a part of a target, such as torch.
    Part,
    Python,
    Libstdcxx,
    Libcxx,
    Glibc,
    /// What stands in for the headers of Microsoft.
    Windows
  };

  Kind kind = Kind::Toolkit;
  /// Such as "cuda", "cublas", "torch" or "libstdc++".
  std::string name;
  /// As its package has it.
  std::string version;

  /// The CUDA release, or the major version of a C++ library.
  Version release() const;
  bool isFetched() const;
  Strings includeFolders() const;
};

/// Oldest first.
const std::vector<HeaderSet>& pinnedSets(HeaderSet::Kind kind);
/// Those that supply a library of a target. None if that version is not pinned.
std::vector<const HeaderSet*> pinnedSetsOf(const LibraryPart& part);
/// The CUDA release that the sets of Kind::Library belong to.
Version pinnedLibraryRelease();

/// Puts the set in the store, whole or not at all.
Error fetchHeaderSet(const HeaderSet& set);

}  // namespace cuvet
