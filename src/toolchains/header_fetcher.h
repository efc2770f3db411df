#pragma once

#include "toolchains/header_sets.h"

namespace cuvet {

/// Downloads header sets, several at a time, and remembers those that could not be had.
class HeaderFetcher {
 public:
  explicit HeaderFetcher(bool offline) : offline_(offline) {}

  /// True if any is new in the store.
  bool fetch(ArrayRef<const HeaderSet*> sets);
  bool mustDownload(ArrayRef<const HeaderSet*> sets) const { return !offline_ && !missingAmong(sets).empty(); }

  bool isOffline() const { return offline_; }
  const std::string& firstFailure() const { return firstFailure_; }
  /// What could not be had and why; empty if all could.
  std::string shortfall() const;

 private:
  std::vector<const HeaderSet*> missingAmong(ArrayRef<const HeaderSet*> sets) const;

  bool offline_;
  std::vector<const HeaderSet*> lacking_;
  std::string firstFailure_;
};

}  // namespace cuvet
