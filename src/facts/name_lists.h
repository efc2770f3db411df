#pragma once

#include <llvm/ADT/StringSet.h>

#include "support/text.h"

namespace cuvet {

/// A list in knowledge/`file`.toml.
Strings listIn(StringRef file, StringRef key);

/// The same, to look names up in. An entry that ends in `*` stands for every name that begins so.
class NameList {
 public:
  NameList(StringRef file, StringRef key);
  bool contains(StringRef name) const;

 private:
  llvm::StringSet<> names_;
  Strings prefixes_;
};

}  // namespace cuvet
