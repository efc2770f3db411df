#pragma once

#include <llvm/ADT/StringMap.h>

#include "support/text.h"

namespace cuvet {

// There are two ways to tell which file an #include names. With the build's folders, search them as a compiler does.
// Without them, guess that it is a file whose path ends in the name.

/// `name` in the first of `folders` where `accepts` holds for its path. An absolute name is taken as it is.
std::optional<std::string> searchFolders(StringRef name, ArrayRef<std::string> folders,
                                         llvm::function_ref<bool(const std::string& path)> accepts);

/// Absolute paths, to be found by how they end.
class FileIndex {
 public:
  enum class Case : uint8_t { Exact, Any };

  FileIndex() = default;
  explicit FileIndex(ArrayRef<std::string> paths);

  void add(std::string path);
  const std::string& operator[](size_t position) const { return paths_[position]; }

  /// The positions of the paths whose last parts are `name`, in the order of adding. Its leading `..` do not count.
  std::vector<size_t> endingIn(StringRef name, Case letterCase = Case::Exact) const;

 private:
  Strings paths_;
  /// By the last part, in lower case.
  llvm::StringMap<std::vector<size_t>> byFileName_;
};

/// The folder from which `name` leads down to `path`, if there is one.
std::optional<std::string> includeFolderFor(StringRef name, StringRef path);

}  // namespace cuvet
