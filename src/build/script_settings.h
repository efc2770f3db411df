#pragma once

#include "model/finding.h"
#include "source/source_file.h"

namespace cuvet {

/// What the build scripts of a project ask of the toolkit, as far as their text tells without running them.
struct ScriptSettings {
  template <class Value>
  struct Setting {
    Value value;
    Location place;
    /// Whether no option, condition or other script can change it.
    bool isFixed = false;
  };

  /// The one list of architectures in a CMake project, where the compiler's version is known after it.
  struct ArchitectureList {
    Strings items;
    /// The start of the next line.
    unsigned end = 0;
  };

  std::vector<Setting<Arch>> architectures;
  std::vector<Setting<int>> standards;
  /// By nvcc's long names.
  std::vector<Setting<std::string>> options;
  /// By the names that `-l` takes.
  std::vector<Setting<std::string>> libraries;
  std::optional<ArchitectureList> architectureList;
  /// Each script that could not be read, and why not.
  std::vector<std::pair<std::string, std::string>> problems;
};

/// `paths` are those of all the project's scripts, and `root` is its top folder.
ScriptSettings readScripts(ArrayRef<std::string> paths, const std::string& root, SourceFiles& files);

}  // namespace cuvet
