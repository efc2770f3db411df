#include "jobs/prune/listing.h"

#include <set>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/files.h"

namespace cuvet::prune {
namespace {

namespace fs = llvm::sys::fs;

/// A link may lead to a whole disk.
constexpr size_t kLinkedEntryLimit = 100'000;

/// The folders of version control, editors, package managers and Bazel's output.
bool belongsToTool(const std::string& folder) {
  const StringRef name = llvm::sys::path::filename(folder);
  return isOneOf(name, {".git", ".hg", ".svn", ".vscode", ".vs", ".idea", ".cache", "node_modules", "CMakeFiles"}) ||
         (name.starts_with("bazel-") && fs::is_symlink_file(folder)) || isFile(joinPath(folder, "pyvenv.cfg")) ||
         isFolder(joinPath(folder, "conda-meta"));
}

class Walker {
 public:
  Listing run(const Strings& roots) {
    for (const std::string& root : roots) {
      if (!isFolder(root)) {
        listing_.files.push_back({root, root});
      } else if (!plainFolders_.contains(root)) {
        walk({root, root});
      }
    }
    return std::move(listing_);
  }

 private:
  void walk(const Listing::File& folder) {
    if (!folder.isAside) plainFolders_.insert(folder.path);
    std::error_code error;
    if (const fs::directory_iterator first(folder.path, error); error) {
      listing_.closedFolders[folder.path] = "cannot list it: " + error.message();
      return;
    }
    for (const std::string& path : listFolder(folder.path)) {
      if (folder.path != folder.realPath && ++linkedEntries_ > kLinkedEntryLimit) {
        listing_.closedFolders[folder.path] = fmt("links lead to more than {0} files", kLinkedEntryLimit);
        return;
      }
      const bool isLink = fs::is_symlink_file(path);
      const std::string real = isLink ? realPath(path) : joinPath(folder.realPath, llvm::sys::path::filename(path));
      if (isFile(path)) {
        listing_.files.push_back({path, real, folder.isAside});
      } else if (isLink && !fs::exists(path)) {
        listing_.brokenLinks.push_back(path);
      } else if (isFolder(path) && (!isLink || leadsSomewhereNew(folder, real))) {
        enter({path, real, folder.isAside});
      }
    }
  }

  bool leadsSomewhereNew(const Listing::File& folder, const std::string& target) {
    return !isWithin(folder.realPath, target) && followed_.insert(target).second;
  }

  void enter(Listing::File folder) {
    folder.isAside |= llvm::sys::path::filename(folder.path).starts_with(".");
    const bool isOtherCheckout = folder.isAside && fs::exists(joinPath(folder.path, ".git"));
    if (belongsToTool(folder.path) || isOtherCheckout) return;
    if (!isFile(joinPath(folder.path, "CMakeCache.txt"))) return walk(folder);
    // The rest of a build folder is made from these and from the project's own scripts.
    for (const char* name : {"CMakeCache.txt", "compile_commands.json", "build.ninja"}) {
      const std::string path = joinPath(folder.path, name);
      if (isFile(path)) listing_.files.push_back({path, realPath(path), true});
    }
  }

  Listing listing_;
  /// Those that were walked and not set aside.
  std::set<std::string> plainFolders_;
  std::set<std::string> followed_;
  size_t linkedEntries_ = 0;
};

}  // namespace

Listing Listing::of(const Strings& roots) { return Walker().run(roots); }

}  // namespace cuvet::prune
