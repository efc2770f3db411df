#include "project/selected_paths.h"

#include <llvm/Support/FileSystem.h>

#include "build/command_line.h"
#include "project/location.h"
#include "support/files.h"

namespace cuvet {

Expected<SelectedPaths> SelectedPaths::locate(const Strings& typed) {
  SelectedPaths paths;
  for (const std::string& path : pathsOrHere(typed)) {
    const std::string local = llvm::sys::fs::exists(path) ? path : resolveLocally(path, absolutePath("."));
    if (!llvm::sys::fs::exists(local)) return failure("{0} does not exist", path);
    paths.places.push_back(placeOf(local));
    paths.real.push_back(realPath(paths.places.back()));
  }
  return paths;
}

bool SelectedPaths::contain(StringRef named, StringRef realName) const {
  return llvm::any_of(places, [&](StringRef chosen) { return isWithin(named, chosen); }) ||
         llvm::any_of(real, [&](StringRef chosen) { return isWithin(realName, chosen); });
}

}  // namespace cuvet
