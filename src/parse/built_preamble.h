#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/Support/JSON.h>

#include "support/text.h"

namespace cuvet {

/// A precompiled header, and what must be known of it to tell whether it changed a parse.
struct BuiltPreamble {
  struct Header {
    /// A real path.
    std::string path;
    /// Positions in `headers`.
    std::vector<uint64_t> includes;
    /// Whether it drew an error that a parse without the preamble would have to account for.
    bool hasError = false;
  };

  std::string path;
  /// The first stands for the prelude.
  std::vector<Header> headers;
  /// Every identifier in them, each between two line ends.
  std::string identifiers;
  /// The macros that it was given as flags.
  Strings flags;
};

// Without the path.
llvm::json::Value toJSON(const BuiltPreamble& preamble);
bool fromJSON(const llvm::json::Value& value, BuiltPreamble& preamble, llvm::json::Path path);

}  // namespace cuvet
