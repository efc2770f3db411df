#pragma once

#include <optional>
#include <string>

#include "support/text.h"

namespace cuvet {

struct ProcessResult {
  /// Negative if the program crashed, was killed or ran out of time.
  int status = 0;
  /// Standard output and standard error, interleaved.
  std::string output;
  bool succeeded() const { return status == 0; }
};

/// Runs an argument vector with no shell and no input. A limit of 0 is none. A program in a distrusted folder is
/// refused, and such folders are taken out of the child's environment.
Expected<ProcessResult> runProcess(ArrayRef<std::string> arguments, unsigned limitSeconds);

/// The output of a program that must succeed.
Expected<std::string> outputOf(ArrayRef<std::string> arguments, unsigned limitSeconds);

/// The absolute entries of PATH. An empty or relative one would find programs wherever cuvet happens to run.
Strings pathFolders();

/// The first program of that name in those folders that is not distrusted.
std::optional<std::string> findProgram(StringRef name);

}  // namespace cuvet
