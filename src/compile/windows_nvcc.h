#pragma once

#include <set>

#include "model/target.h"
#include "toolchains/toolset.h"
#include "toolchains/wine.h"

namespace cuvet {

// nvcc.exe does not start without Visual Studio, so cuvet takes its place: it runs NVIDIA's own Windows programs under
// Wine, with Clang's preprocessor for that of cl.exe. Nothing compiles the host code that the front end writes.

/// The subcommand that does the same from a shell.
constexpr const char* kWindowsNvccCommand = "windows-nvcc";

struct WindowsRun {
  enum class Stage : uint8_t { Preprocessor, FrontEnd };

  std::string log;
  /// Nothing if all of them succeeded.
  std::optional<Stage> failedStage;
  std::set<std::string> inputs;
};

/// Compiles one file with nvcc's flags. It leaves the process in a temporary folder that no longer exists.
Expected<WindowsRun> runWindowsNvcc(ArrayRef<std::string> flags, const Target& target, const Toolset& toolset,
                                    const WineSession& wine);

}  // namespace cuvet
