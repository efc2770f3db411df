#pragma once

#include <deque>

#include "project/traced_unit.h"

namespace cuvet {

/// Finds every way in which the project compiles a file: through units that were not selected or have no CUDA, through
/// sources that no build lists, and with the macros left out that turn CUDA on.
class Readers {
 public:
  Readers(Project& project, Selection selection, const MachineHeaders& machine);

  /// The units that read one of `files`. They live as long as this object.
  Expected<std::vector<const Unit*>> of(const Strings& files);

 private:
  struct Reader {
    const Unit* unit = nullptr;
    std::set<std::string> files;
  };

  void indexIncludes();
  std::set<std::string> sourcesThatMayRead(const Strings& files);
  Error addSources(const std::set<std::string>& sources);
  void add(const Unit& unit);

  Project& project_;
  Selection selection_;
  const MachineHeaders& machine_;
  /// By the last part of an included name in lower case, the files that include it. The empty name is any name.
  llvm::StringMap<Strings> includers_;
  std::set<std::string> knownSources_;
  std::deque<Unit> added_;
  std::vector<Reader> readers_;
};

}  // namespace cuvet
