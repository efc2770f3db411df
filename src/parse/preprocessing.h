#pragma once

#include "support/text.h"

namespace cuvet {

struct Preprocessed {
  /// Clang's messages, as it prints them.
  std::string log;
  bool succeeded = false;
  /// The files that it read.
  Strings inputs;
};

/// Runs Clang's preprocessor with the arguments of its driver. As on Windows, a header's name may have any letter case.
Expected<Preprocessed> preprocessAsOnWindows(const Strings& arguments, const std::string& outputPath);

}  // namespace cuvet
