#pragma once

#include "model/ledger.h"

namespace cuvet {

/// An error of Clang's that no rule or explainer accounts for. Only other parses can tell whether it is real.
struct OpenError {
  /// Whose code has a part in it, beside the project's.
  enum class Party : uint8_t {
    Nobody,
    Toolkit,
    /// A library that is a part of the target.
    Part,
    /// The standard library, or another of the project's dependencies.
    Library,
  };

  /// What stays open unless it is found to be real.
  Unanalyzed entry;
  Party party = Party::Nobody;
  /// The finding to report if it is real, with no targets yet. Absent for a kind of error on which Clang and nvcc may
  /// well differ.
  std::optional<Finding> finding;
  /// In a parse for Windows: whether it is a plain mistake in an arm that no other system takes.
  bool needsNoWitness = false;
  /// In a parse for Windows: whether Microsoft's own headers may well not draw it.
  bool mayBeStandIns = false;
};

llvm::json::Value toJSON(const OpenError& error);
bool fromJSON(const llvm::json::Value& value, OpenError& error, llvm::json::Path path);

}  // namespace cuvet
