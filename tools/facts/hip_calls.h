#pragma once

#include <map>
#include <set>

#include <llvm/ADT/StringMap.h>

#include "source/tokens.h"

namespace cuvet {

/// The forms in which HIP declares its functions, as far as tokens tell.
class HipCalls {
 public:
  void read(ArrayRef<Token> tokens);
  /// The row of the table `calls`, if `hip` does not take every call that `cuda` does.
  std::optional<std::string> difference(StringRef cuda, StringRef hip) const;

 private:
  struct Forms {
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    bool hasTemplate = false;
    /// The untyped pointers among its parameters, by position.
    std::map<size_t, std::string> untyped;
  };

  llvm::StringMap<Forms> forms_;
};

}  // namespace cuvet
