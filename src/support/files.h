#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/JSON.h>

#include "support/text.h"

namespace cuvet {

Expected<std::string> readBytes(StringRef path);

/// As UTF-8 with no byte-order mark.
Expected<std::string> readText(StringRef path);
Expected<llvm::json::Value> readJson(StringRef path);

/// writeAllOrNone for one file, which may be reached through a link.
Error writeAtomically(StringRef path, StringRef bytes);

Error createFolder(StringRef path);
void removeFolder(StringRef path);
bool isFile(StringRef path);
bool isFolder(StringRef path);

/// `path` taken from `base` unless it is absolute, without `.` and `..`.
std::string joinPath(StringRef base, StringRef path);
/// joinPath, but `..` after a link to a folder leaves the folder that the link points at, as it does for the system.
std::string resolveDots(StringRef base, StringRef path);
std::string absolutePath(StringRef path);
/// With links resolved, where the file exists.
std::string realPath(StringRef path);
std::string parentPath(StringRef path);
bool isWithin(StringRef path, StringRef folder);
/// Relative to the working folder when inside it.
std::string displayPath(StringRef path);

/// The existing path that Windows would take this absolute one for.
std::optional<std::string> findIgnoringCase(const std::string& path);

/// The folder's entries as sorted paths; none if it cannot be read.
Strings listFolder(StringRef folder);
/// Every file below `folder`, sorted. Links to folders are not followed.
Strings listFiles(StringRef folder, llvm::function_ref<bool(StringRef folder)> enter);

/// Size and modification time: changes when the file does, without reading it.
std::string fileStamp(StringRef path);

/// A digest of the contents, or "absent".
std::string fileDigest(StringRef path);

std::optional<std::string> environment(StringRef name);
std::string executablePath();

/// A folder that is removed with this object.
class TemporaryFolder {
 public:
  static Expected<TemporaryFolder> create();
  TemporaryFolder(TemporaryFolder&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryFolder();
  const std::string& path() const { return path_; }
  std::string operator/(StringRef name) const { return joinPath(path_, name); }

 private:
  explicit TemporaryFolder(std::string path) : path_(std::move(path)) {}
  std::string path_;
};

/// Runs `action` while holding an exclusive lock on the file `path`. The system releases it if we die.
Error withFileLock(StringRef path, llvm::function_ref<Error()> action);

}  // namespace cuvet
