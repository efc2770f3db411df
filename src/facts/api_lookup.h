#pragma once

#include "facts/family.h"

namespace cuvet {

/// What the facts say of one toolkit name or header.
struct ApiEntry {
  struct Form {
    std::string declaration;
    Strings properties;
    ReleaseSet releases;
  };

  std::string name;
  ReleaseSet releases;
  std::string header;
  std::string replacement;
  std::vector<Form> forms;
  /// Near names, where there is no such name.
  Strings suggestions;
};

/// From the name as people type it: with `()`, `<>` around a header, or `.` before a member.
std::string plainApiName(StringRef typed);

ApiEntry lookUpApi(StringRef name);

}  // namespace cuvet
