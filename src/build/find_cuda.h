#pragma once

#include "support/text.h"

namespace cuvet {

// CMake's FindCUDA module compiles each source by a generated script, so a build shows only
//   cmake -D build_configuration:STRING=Release -P CMakeFiles/app.dir/app_generated_step.cu.o.Release.cmake
// The script opens with `set` commands that hold the source and all of nvcc's flags.

struct FindCudaStep {
  /// As written.
  std::string script;
  /// The name of the source, without its folder, as the script's name tells it.
  std::string sourceName;
  std::string configuration;
};

/// Nothing if the command is not such a step.
std::optional<FindCudaStep> asFindCudaStep(ArrayRef<std::string> words);

/// The nvcc command that the script would run. It is read, and not run.
Expected<Strings> commandOfFindCudaScript(StringRef text, StringRef configuration);

}  // namespace cuvet
