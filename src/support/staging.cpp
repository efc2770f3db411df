#include "support/staging.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <cstring>
#include <deque>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include "support/files.h"
#include "support/interrupts.h"

namespace cuvet {
namespace {

using Status = struct stat;

Error lastSystemError() { return failure("{0}", std::strerror(errno)); }

Error checkReplaceable(const Status& old) {
  if (S_ISLNK(old.st_mode)) return failure("it is a symbolic link");
  if (!S_ISREG(old.st_mode)) return failure("it is not a regular file");
  if (old.st_nlink > 1) return failure("it has other hard links, which would keep the old text");
  if ((old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0) return failure("it is read-only");
  return Error::success();
}

Error copyAccess(const std::string& path, const Status& old, int descriptor) {
  Status fresh{};
  if (fstat(descriptor, &fresh) != 0) return lastSystemError();
  const bool hasOtherOwner = fresh.st_uid != old.st_uid || fresh.st_gid != old.st_gid;
  if (hasOtherOwner && fchown(descriptor, old.st_uid, old.st_gid) != 0)
    return failure("its owner or group would change");
  if (fresh.st_mode != old.st_mode && fchmod(descriptor, old.st_mode & ALLPERMS) != 0) return lastSystemError();
  constexpr const char* kAccessList = "system.posix_acl_access";
  constexpr size_t kLargestAttribute = 1 << 16;
  std::string list(kLargestAttribute, '\0');
  const ssize_t size = getxattr(path.c_str(), kAccessList, list.data(), list.size());
  if (size > 0 && fsetxattr(descriptor, kAccessList, list.data(), size, 0) != 0) return lastSystemError();
  return Error::success();
}

/// New contents that wait beside their place. They are removed with this object unless they were put there.
class StagedFile {
 public:
  explicit StagedFile(std::string path) : path_(std::move(path)) {}
  StagedFile(const StagedFile&) = delete;
  ~StagedFile() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  const std::string& path() const { return path_; }

  Error write(StringRef bytes) {
    Status old{};
    const bool exists = lstat(path_.c_str(), &old) == 0;
    if (exists) {
      if (Error error = checkReplaceable(old)) return error;
    }
    if (Error error = createFolder(parentPath(path_))) return error;
    // Only the name is random: LLVM would take a `%` in the folder's path for a place to fill too.
    llvm::SmallString<32> name;
    llvm::sys::fs::createUniquePath(".cuvet-%%%%%%%%%%%%.tmp", name, /*MakeAbsolute=*/false);
    const std::string temporary = joinPath(parentPath(path_), name);
    int descriptor = -1;
    if (const auto code = llvm::sys::fs::openFileForWrite(temporary, descriptor, llvm::sys::fs::CD_CreateNew))
      return llvm::errorCodeToError(code);
    temporary_ = temporary;
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    if (exists) {
      if (Error error = copyAccess(path_, old, descriptor)) return error;
    }
    out << bytes;
    out.close();
    const std::error_code code = out.error();
    out.clear_error();
    return llvm::errorCodeToError(code);
  }

  Error putInPlace() {
    if (rename(temporary_.c_str(), path_.c_str()) != 0) return lastSystemError();
    temporary_.clear();
    return Error::success();
  }

 private:
  std::string path_;
  std::string temporary_;
};

/// What a file held before it was replaced; nothing if it did not exist.
struct Replaced {
  std::string path;
  std::optional<std::string> bytes;
};

Error restore(const Replaced& file) {
  if (!file.bytes) return llvm::errorCodeToError(llvm::sys::fs::remove(file.path));
  StagedFile staged(file.path);
  if (Error error = staged.write(*file.bytes)) return error;
  return staged.putInPlace();
}

Error giveUp(const std::string& path, Error cause, ArrayRef<Replaced> replaced) {
  Strings changed;
  for (const Replaced& file : replaced) {
    if (llvm::errorToBool(restore(file))) changed.push_back(displayPath(file.path));
  }
  return failure("cannot write {0}: {1}; {2}", displayPath(path), toString(std::move(cause)),
                 changed.empty() ? "nothing was written" : "these could not be put back: " + joinProse(changed));
}

}  // namespace

Error writeAllOrNone(ArrayRef<FileContents> files) {
  // Declared first, so that the staged files are gone before a signal ends the process.
  const InterruptScope interrupts;
  std::deque<StagedFile> staged;
  for (const auto& [path, bytes] : files) {
    if (Error error = staged.emplace_back(path).write(bytes)) return giveUp(path, std::move(error), {});
    if (interrupts.received()) return failure("interrupted; nothing was written");
  }
  std::vector<Replaced> replaced;
  for (StagedFile& file : staged) {
    Replaced old{file.path(), llvm::expectedToOptional(readBytes(file.path()))};
    if (Error error = file.putInPlace()) return giveUp(file.path(), std::move(error), replaced);
    replaced.push_back(std::move(old));
  }
  return Error::success();
}

}  // namespace cuvet
