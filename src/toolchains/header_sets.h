#pragma once

#include "model/version.h"

namespace cuvet {

/// The headers of one pinned package, which cuvet keeps in its store.
struct HeaderSet {
  enum class Kind : uint8_t { Toolkit, Library, Libstdcxx, Libcxx, Glibc };

  Kind kind = Kind::Toolkit;
  /// "cuda", "cublas", "libstdc++", "libc++" or "glibc".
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
/// The CUDA release that the sets of Kind::Library belong to.
Version pinnedLibraryRelease();

/// Puts the set in the store, whole or not at all.
Error fetchHeaderSet(const HeaderSet& set);

}  // namespace cuvet
