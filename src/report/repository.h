#pragma once

#include "support/text.h"

namespace cuvet {

/// Names files as CI services expect: from the top of the repository that a project is in.
class Repository {
 public:
  explicit Repository(const std::string& project);

  const std::string& top() const { return top_; }
  bool holds(StringRef file) const;
  /// A file outside it is named as in the other reports.
  std::string pathOf(StringRef file) const;

 private:
  std::string top_;
};

}  // namespace cuvet
