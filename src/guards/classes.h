#pragma once

#include <vector>

#include "guards/trace.h"

namespace cuvet {

/// Passes that take the same arms wherever that could matter read the same program, and need one parse between them.
class PassClasses {
 public:
  explicit PassClasses(const Trace& trace);

  /// For each arm that matters, the passes that take it.
  const std::vector<PassSet>& arms() const { return arms_; }
  const std::vector<PassSet>& all() const { return classes_; }
  const PassSet& of(size_t pass) const;

  /// Few classes that between them take every arm that any pass takes. Among equals, `preferred` passes win.
  std::vector<PassSet> cover(const PassSet& preferred) const;
  /// The same for the arms that `scope` takes, with the classes cut down to it.
  std::vector<PassSet> coverWithin(const PassSet& scope) const;

 private:
  std::vector<PassSet> coverFrom(const PassSet& first, const PassSet& preferred) const;

  std::vector<PassSet> arms_;
  std::vector<PassSet> classes_;
};

/// The identifiers that the project's code mentions, directly or through the macros that it uses.
llvm::DenseSet<StringRef> identifiersInUse(const Trace& trace);

}  // namespace cuvet
