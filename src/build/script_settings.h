#pragma once

#include "model/version.h"
#include "source/source_file.h"

namespace cuvet {

/// What the build scripts of a project ask of the toolkit, as far as their text tells without running them.
struct ScriptSettings {
  template <class Value>
  struct Setting {
    Value value;
    Location place;
  };

  std::vector<Setting<Arch>> architectures;
  std::vector<Setting<int>> standards;
  /// By the names that `-l` takes.
  std::vector<Setting<std::string>> libraries;
  /// Those of `architectures` that no option, condition or other script can change.
  std::vector<Setting<Arch>> fixedArchitectures;
  /// For each script that could not be read, why not.
  Strings problems;
};

/// `paths` are those of all the project's scripts, and `root` is its top folder.
ScriptSettings readScripts(ArrayRef<std::string> paths, const std::string& root, SourceFiles& files);

}  // namespace cuvet
