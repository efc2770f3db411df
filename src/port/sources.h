#pragma once

#include <deque>

#include <llvm/ADT/StringSet.h>

#include "frontend/ownership.h"
#include "project/project.h"

namespace cuvet {

/// A file to translate. It is read as tokens alone, so it need not parse or even balance its #ifs.
struct PortFile {
  std::string path;
  /// Below the output folder.
  std::string name;
  std::string text;
  bool hasByteOrderMark = false;
  /// The toolkit's names that it declares for itself.
  std::set<std::string> ownNames;
  /// Those that the project's headers which it includes do, directly or not.
  std::set<std::string> includedNames;
  /// Thrust's headers that it or those headers include.
  std::set<std::string> thrustHeaders;
};

/// What is to be ported, and what can be told of it before any one file is translated.
struct PortSources {
  std::string root;
  std::deque<PortFile> files;
  /// Files that are not source, to be copied: pairs of path and name.
  std::vector<std::pair<std::string, std::string>> others;
  std::vector<Unanalyzed> unreadable;

  /// Macros and constants that stand for all 32 lanes.
  llvm::StringSet<> fullMasks;
  /// Each alias of a namespace, such as `cg`, with what it stands for.
  llvm::StringMap<std::string> aliases;
  Ownership ownership;
};

/// The files under `selection`'s folders, or its files with the headers that they include. Nothing under `output`.
Expected<PortSources> gatherSources(const Selection& selection, const std::string& output);

/// Where a toolkit is installed, parses the files in which a name may be the toolkit's or the project's.
void settleDoubtfulNames(const Selection& selection, PortSources& sources);

/// Whether CUDA declares it and, by its spelling, a project is unlikely to have chosen it by chance.
bool isToolkitName(StringRef name);
/// The few functions of CUDA's, such as `umin`, whose names have no prefix and which HIP spells otherwise.
bool isUnprefixedFunction(StringRef name);
/// The names that `text` includes, in any arm.
Strings includesIn(StringRef text);
bool isFullMask(StringRef literal);

}  // namespace cuvet
