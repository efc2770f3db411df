#pragma once

#include "build/command.h"
#include "project/settings.h"

namespace cuvet {

/// The files and folders that the user typed, or the working folder.
struct SelectedPaths {
  /// Where they lie, and where they lead.
  Strings places;
  Strings real;

  static Expected<SelectedPaths> locate(const Strings& typed);

  /// By either of its names, if a link gives it two.
  bool contain(StringRef named, StringRef realName) const;
  bool contain(const CompileCommand& command) const { return contain(command.namedPath(), command.file); }
};

inline bool excludesEither(const Settings& settings, StringRef named, StringRef real) {
  return settings.excludes(named) || settings.excludes(real);
}

}  // namespace cuvet
