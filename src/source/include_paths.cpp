#include "source/include_paths.h"

#include <llvm/Support/Path.h>

#include "support/files.h"

namespace cuvet {

std::optional<std::string> searchFolders(StringRef name, ArrayRef<std::string> folders,
                                         llvm::function_ref<bool(const std::string& path)> accepts) {
  for (const std::string& folder : folders) {
    std::string path = name.starts_with("/") ? name.str() : folder + "/" + name.str();
    if (accepts(path)) return path;
  }
  return std::nullopt;
}

FileIndex::FileIndex(ArrayRef<std::string> paths) {
  for (const std::string& path : paths) add(path);
}

void FileIndex::add(std::string path) {
  byFileName_[llvm::sys::path::filename(path).lower()].push_back(paths_.size());
  paths_.push_back(std::move(path));
}

std::vector<size_t> FileIndex::endingIn(StringRef name, Case letterCase) const {
  const auto namesakes = byFileName_.find(llvm::sys::path::filename(name).lower());
  if (namesakes == byFileName_.end()) return {};
  const std::string ending = joinPath("/", name);
  std::vector<size_t> positions;
  for (const size_t position : namesakes->second) {
    const StringRef path = paths_[position];
    const bool matches = letterCase == Case::Any ? path.ends_with_insensitive(ending) : path.ends_with(ending);
    if (matches) positions.push_back(position);
  }
  return positions;
}

std::optional<std::string> includeFolderFor(StringRef name, StringRef path) {
  if (!path.consume_back(name) || !path.consume_back("/")) return std::nullopt;
  return path.str();
}

}  // namespace cuvet
