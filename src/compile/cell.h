#pragma once

#include <cstdint>
#include <vector>

#include <llvm/Support/JSON.h>

#include "logs/diagnostic.h"

namespace cuvet {

/// The result of compiling one file on one target.
struct Cell {
  enum class Result : uint8_t { Pass, Fail, Unavailable };
  struct Cause {
    std::string message;
    /// Where the compiler pointed, and the nearest place in the project that led there.
    LogPlace place;
    LogPlace origin;
    bool operator==(const Cause&) const = default;
  };

  /// How the reason begins when the machine, and not the code, ended the compile.
  static constexpr StringRef kStopped = "the compiler was stopped: ";

  std::string target;
  /// As displayed.
  std::string file;
  Result result = Result::Unavailable;
  bool cached = false;
  std::vector<Cause> causes;
  /// Why it is unavailable.
  std::string reason;
  /// The command that failed, or else the last one.
  Strings command;
  /// What a failing compiler printed.
  std::string log;
  /// What stood in for a part of the real toolchain.
  Strings standIns;
};

StringRef spelling(Cell::Result result);

/// The published form, which saved results are also read back from.
llvm::json::Value toJSON(const Cell& cell);
bool fromJSON(const llvm::json::Value& value, Cell& cell, llvm::json::Path path);

}  // namespace cuvet
