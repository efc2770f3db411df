#pragma once

#include <string>
#include <vector>

#include "model/target.h"

namespace cuvet {

/// What cuvet.toml says. Paths are absolute.
struct Settings {
  struct TargetFlags {
    TargetPattern pattern;
    /// Replace the compile command's architectures, standard and host flags on matching targets.
    Strings flags;
  };

  /// Empty where there is no file.
  std::string path;
  /// The file's folder, else the enclosing Git work tree, else where the search began.
  std::string root;
  Strings targets;
  std::string build;
  /// Added to every compile command.
  Strings flags;
  std::vector<TargetFlags> targetFlags;
  Strings exclude;
  Strings select;
  Strings ignore;
  Strings toolchains;
  OwnLibraries libraries;

  /// Whether an `exclude` pattern matches the file or a folder above it.
  bool excludes(StringRef file) const;
  bool reports(StringRef rule) const;
};

Expected<Settings> parseSettings(StringRef text, const std::string& path);

/// The nearest cuvet.toml at or above `start`, or the defaults. For a link, the search begins where the link is.
Expected<Settings> findSettings(StringRef start);

}  // namespace cuvet
