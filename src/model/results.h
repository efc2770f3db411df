#pragma once

#include <set>

#include "model/environment_record.h"
#include "model/ledger.h"
#include "model/target.h"

namespace cuvet {

/// What `check` found: the ledger of the whole run, and what it is about.
struct Results : Ledger {
  std::vector<Target> targets;
  /// Those for which every file was parsed with their release's headers, or with ones that declare the same.
  TargetSet judgedByHeaders;
  std::vector<EnvironmentRecord> environments;
  /// The source files that were checked.
  Strings files;
  /// The CUDA sources on disk that were not.
  Strings uncheckedFiles;
  /// What was assumed or left out, for the user to know.
  Strings remarks;
  /// The project's top folder.
  std::string root;
  /// Every file of the project that was read, headers included.
  std::set<std::string> filesRead;
  /// Whether real compilers gave all of this, rather than a prediction.
  bool areCompiled = false;
  /// Whether the user asked to see the parses and what was explained away.
  bool showsLedger = false;
};

}  // namespace cuvet
