#pragma once

#include <llvm/Support/JSON.h>

#include "parse/nodes.h"

namespace cuvet {

/// The types and declarations that one parse gave to the project's text. It outlives the parse, so that two can be
/// compared.
struct Meaning {
  struct Mark {
    enum class Kind : uint32_t {
      /// The digest is of its type and value category.
      Expression,
      /// The digest is of what it resolves to.
      Name,
      /// A name that resolves to something which the project declares outside its functions.
      OwnName,
      /// A token that a macro pastes or turns into a string.
      Quoted,
    };
    /// A position in `files`.
    uint32_t file = 0;
    Kind kind = Kind::Expression;
    uint32_t begin = 0;
    uint32_t end = 0;
    uint32_t digest = 0;
    auto operator<=>(const Mark&) const = default;
  };

  /// The passes that the parse speaks for.
  std::vector<uint64_t> passes;
  Strings files;
  /// Sorted. A place in a template or a macro has one for each thing that it means.
  std::vector<Mark> marks;
};

/// Leaves out what has errors, and what involves one of the classes `replacedTypes`.
Meaning meaningOf(const ParsedUnit& unit, const Nodes& nodes, const std::set<std::string>& replacedTypes);

llvm::json::Value toJSON(const Meaning& meaning);
bool fromJSON(const llvm::json::Value& value, Meaning& meaning, llvm::json::Path path);

}  // namespace cuvet
