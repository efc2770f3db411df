#include "support/files.h"

#include <sys/file.h>

#include <cstring>
#include <filesystem>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

#include "support/encoding.h"
#include "support/staging.h"

namespace cuvet {
namespace fs = llvm::sys::fs;

Expected<std::string> readBytes(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path, false, /*RequiresNullTerminator=*/false);
  if (!buffer) return failure("cannot read {0}: {1}", displayPath(path), buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

Expected<std::string> readText(StringRef path) {
  auto bytes = readBytes(path);
  if (!bytes) return bytes.takeError();
  auto text = decodeText(*bytes);
  if (!text) return failure("cannot read {0}: {1}", displayPath(path), toString(text.takeError()));
  return text;
}

Expected<llvm::json::Value> readJson(StringRef path) {
  auto text = readText(path);
  if (!text) return text.takeError();
  auto value = llvm::json::parse(*text);
  if (!value) return failure("{0} is not valid JSON: {1}", displayPath(path), toString(value.takeError()));
  return value;
}

Error writeAtomically(StringRef path, StringRef bytes) { return writeAllOrNone({{realPath(path), bytes.str()}}); }

Error createFolder(StringRef path) {
  if (const auto code = fs::create_directories(path)) return failure("cannot create {0}: {1}", path, code.message());
  return Error::success();
}

void removeFolder(StringRef path) {
  std::error_code ignored;
  std::filesystem::remove_all(path.str(), ignored);
}

bool isFile(StringRef path) { return fs::is_regular_file(path); }
bool isFolder(StringRef path) { return fs::is_directory(path); }

std::string joinPath(StringRef base, StringRef path) {
  llvm::SmallString<256> joined(path.starts_with("/") ? "" : base);
  llvm::sys::path::append(joined, path);
  llvm::sys::path::remove_dots(joined, /*remove_dot_dot=*/true);
  return joined.str().str();
}

std::string resolveDots(StringRef base, StringRef path) {
  if (!path.contains("..")) return joinPath(base, path);
  std::string current = path.starts_with("/") ? "/" : base.str();
  for (const StringRef name : splitOn(path, '/')) {
    if (name == ".." && fs::is_symlink_file(current)) current = realPath(current);
    current = joinPath(current, name);
  }
  return current;
}

std::string absolutePath(StringRef path) {
  std::error_code ignored;
  return joinPath(std::filesystem::current_path(ignored).string(), path);
}

std::string realPath(StringRef path) {
  llvm::SmallString<256> resolved;
  return fs::real_path(path, resolved) ? absolutePath(path) : resolved.str().str();
}

std::string parentPath(StringRef path) { return llvm::sys::path::parent_path(path).str(); }

bool isWithin(StringRef path, StringRef folder) {
  return path.consume_front(folder) && (path.empty() || path.front() == '/' || folder.ends_with("/"));
}

std::string displayPath(StringRef path) {
  const std::string here = absolutePath(".");
  if (path == here) return ".";
  return (here != "/" && isWithin(path, here) ? path.drop_front(here.size() + 1) : path).str();
}

std::optional<std::string> findIgnoringCase(const std::string& path) {
  if (fs::exists(path)) return path;
  if (path.size() <= 1) return std::nullopt;
  const auto folder = findIgnoringCase(parentPath(path));
  if (!folder) return std::nullopt;
  for (const std::string& entry : listFolder(*folder)) {
    if (llvm::sys::path::filename(entry).equals_insensitive(llvm::sys::path::filename(path))) return entry;
  }
  return std::nullopt;
}

Strings listFolder(StringRef folder) {
  Strings entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back(entry->path());
  }
  llvm::sort(entries);
  return entries;
}

Strings listFiles(StringRef folder, llvm::function_ref<bool(StringRef)> enter) {
  Strings files;
  for (const std::string& entry : listFolder(folder)) {
    if (isFile(entry)) {
      files.push_back(entry);
    } else if (!fs::is_symlink_file(entry) && enter(entry)) {
      llvm::append_range(files, listFiles(entry, enter));
    }
  }
  return files;
}

std::string fileStamp(StringRef path) {
  fs::file_status status;
  if (fs::status(path, status)) return "absent";
  return fmt("{0}@{1}", status.getSize(), status.getLastModificationTime().time_since_epoch().count());
}

std::string fileDigest(StringRef path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path, false, /*RequiresNullTerminator=*/false);
  return buffer ? digest((*buffer)->getBuffer()) : "absent";
}

std::optional<std::string> environment(StringRef name) {
  auto value = llvm::sys::Process::GetEnv(name);
  return value && !value->empty() ? value : std::nullopt;
}

std::string executablePath() { return fs::getMainExecutable("cuvet", nullptr); }

Expected<TemporaryFolder> TemporaryFolder::create() {
  llvm::SmallString<256> path;
  if (const auto code = fs::createUniqueDirectory("cuvet", path)) {
    llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, path);
    return failure("the temporary folder {0} cannot be written: {1}", path, code.message());
  }
  return TemporaryFolder(path.str().str());
}

TemporaryFolder::~TemporaryFolder() {
  if (!path_.empty()) removeFolder(path_);
}

Error withFileLock(StringRef path, llvm::function_ref<Error()> action) {
  if (Error error = createFolder(parentPath(path))) return error;
  int descriptor = -1;
  if (const auto code = fs::openFileForWrite(path, descriptor))
    return failure("cannot lock {0}: {1}", path, code.message());
  const llvm::scope_exit release([&] { std::ignore = fs::closeFile(descriptor); });
  // flock, not LLVM's fcntl lock, so that shell scripts can take it too.
  if (flock(descriptor, LOCK_EX) != 0) return failure("cannot lock {0}: {1}", path, std::strerror(errno));
  return action();
}

}  // namespace cuvet
