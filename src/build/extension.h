#pragma once

#include "build/command.h"

namespace cuvet {

/// An extension module of Python's, as setup.py or pyproject.toml describes it.
struct Extension {
  std::string name;
  /// Whether torch's builder compiles it.
  bool isByTorch = false;
  /// As written, from the script's folder.
  Strings sources;
  Strings hostFlags;
  Strings deviceFlags;
  Strings libraries;
  bool linksDeviceCode = false;
  /// Whether some of these could not be told without running the script.
  bool lacksSources = false;
  bool lacksFlags = false;
  /// Whether a flag stands under a condition that could not be told.
  bool isGuessed = false;

  bool operator==(const Extension&) const = default;
};

/// The machine on which a setup.py is taken to run.
struct SetupContext {
  Version cuda;
  Version torch;
  bool windows = false;

  auto operator<=>(const SetupContext&) const = default;
};

struct SetupOutcome {
  std::vector<Extension> extensions;
  /// The line at which the script raises an error or exits; 0 if it runs to its end.
  uint64_t stopLine = 0;
  std::string stopMessage;

  bool operator==(const SetupOutcome&) const = default;
};

/// What the script would build in each context. It is interpreted, and not run: it can read files under `root`, and
/// do nothing else.
Expected<std::vector<SetupOutcome>> interpretSetupScript(const std::string& path, StringRef text,
                                                         const std::string& root, ArrayRef<SetupContext> contexts);

/// Those under [[tool.setuptools.ext-modules]].
Expected<std::vector<Extension>> extensionsInPyproject(StringRef text);

/// The command for one of its sources. `script` is the file that describes it.
Expected<CompileCommand> commandOf(const Extension& extension, StringRef source, const std::string& script);

}  // namespace cuvet
