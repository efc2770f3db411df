#pragma once

#include "jobs/port/own_names.h"

namespace cuvet {

/// How to spell the pieces from which macros paste names, so that each whole name comes out as it is translated where
/// it is written in full. With `#define CALL(name) cuda##name()`, `CALL(DeviceReset)` needs `hip`, and the project's
/// own `CALL(Saxpy)` needs `cuda`.
class PastedNames {
 public:
  /// A use of a macro that no spelling of the pieces serves together with the others.
  struct Mismatch {
    std::string name;
    std::string became;
    /// Empty if HIP has nothing for it.
    std::string wanted;
  };

  PastedNames(const PortSources& sources, const OwnNames& ownNames);

  /// For the token at `offset`, if a pasted name depends on it.
  std::optional<StringRef> spellingAt(const PortFile& file, unsigned offset) const;
  /// For the macro that is used at `offset`.
  ArrayRef<Mismatch> mismatchesAt(const PortFile& file, unsigned offset) const;
  /// Whether that macro pastes what may be CUDA's names, and was not followed to its end.
  bool isCutShortAt(const PortFile& file, unsigned offset) const { return cutShort_.contains({&file, offset}); }

 private:
  friend class PastePlanner;
  using Place = std::pair<const PortFile*, unsigned>;

  std::map<Place, std::string> spellings_;
  std::map<Place, std::vector<Mismatch>> mismatches_;
  std::set<Place> cutShort_;
};

}  // namespace cuvet
