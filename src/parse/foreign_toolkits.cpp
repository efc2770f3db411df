#include "parse/foreign_toolkits.h"

#include "support/files.h"

namespace cuvet {
namespace {

namespace vfs = llvm::vfs;

class FilteredFileSystem : public vfs::ProxyFileSystem {
 public:
  explicit FilteredFileSystem(const Dialect& dialect)
      : ProxyFileSystem(vfs::getRealFileSystem()), foreign_(dialect.foreignToolkitFolders) {
    // Offline, the machine's toolkit may be the environment's.
    llvm::erase_if(foreign_, [&](const std::string& folder) {
      return llvm::any_of(dialect.toolkitFolders, [&](StringRef own) { return realPath(own) == realPath(folder); });
    });
  }

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine& path) override {
    if (isHidden(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (isHidden(path.str())) return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  bool isHidden(StringRef path) const {
    return llvm::any_of(foreign_, [&](const std::string& folder) {
      return isWithin(path, folder) && cudaFacts().hasHeader(path.substr(folder.size() + 1));
    });
  }

  Strings foreign_;
};

}  // namespace

llvm::IntrusiveRefCntPtr<vfs::FileSystem> withoutForeignToolkits(const Dialect& dialect) {
  return llvm::makeIntrusiveRefCnt<FilteredFileSystem>(dialect);
}

}  // namespace cuvet
