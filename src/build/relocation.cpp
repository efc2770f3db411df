#include "build/relocation.h"

#include "build/command_line.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// `C:\a\b` becomes `/C:/a/b`, so that it is absolute here too.
std::string normalise(StringRef written, StringRef directory) {
  return resolveLocally(isWindowsPath(written) ? "/" + written.str() : written.str(), directory);
}

}  // namespace

void Relocation::learn(StringRef file, StringRef directory) {
  if (!theirs_.empty() || file.empty() ||
      !(isWindowsPath(file) || isWindowsPath(directory) || file.starts_with("/") || directory.starts_with("/")))
    return;
  const std::string path = normalise(file, normalise(directory, "/"));
  if (isFile(path) || isFolder(parentPath(path))) return;
  for (size_t slash = path.find('/', 1); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    for (const std::string& root : roots_) {
      if (!findIgnoringCase(joinPath(root, path.substr(slash + 1)))) continue;
      theirs_ = path.substr(0, slash);
      ours_ = root;
      return;
    }
  }
}

std::string Relocation::resolve(StringRef written, StringRef directory) const {
  std::string path = normalise(written, directory);
  if (theirs_.empty()) return path;
  if (isWithin(StringRef(path).lower(), StringRef(theirs_).lower())) path = ours_ + path.substr(theirs_.size());
  return findIgnoringCase(path).value_or(path);
}

}  // namespace cuvet
