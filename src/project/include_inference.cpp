#include "project/include_inference.h"

#include "facts/family.h"
#include "support/files.h"

namespace cuvet {
namespace {

bool isLibraryHeader(const HeaderName& header) {
  if (cudaFacts().isPublicHeader(header.name) || libstdcxxFacts().isPublicHeader(header.name)) return true;
  return header.angled && mingwFacts().isPublicHeader(header.name) && !header.name.starts_with("GL/");
}

}  // namespace

IncludeInference::IncludeInference(const Strings& treeFiles, SourceFiles& sources)
    : treeFiles_(treeFiles), sources_(sources) {}

std::optional<std::string> IncludeInference::nearestFolder(const std::string& name, StringRef includer) const {
  std::optional<std::string> best;
  std::pair<ptrdiff_t, ptrdiff_t> bestRank;
  for (const size_t position : treeFiles_.endingIn(name)) {
    const std::string& path = treeFiles_[position];
    const auto folder = includeFolderFor(name, path);
    const ptrdiff_t sharedLength = std::ranges::mismatch(path, includer).in1 - path.begin();
    const std::pair rank(sharedLength, -std::ssize(path));
    if (!folder || path == includer || (best && rank <= bestRank)) continue;
    best = folder;
    bestRank = rank;
  }
  return best;
}

Strings IncludeInference::foldersFor(const std::string& file) {
  Strings folders;
  llvm::StringSet<> seen = {file};
  for (Strings pending = {file}; !pending.empty();) {
    const std::string includer = std::move(pending.back());
    pending.pop_back();
    auto source = sources_.get(includer);
    if (!source) {
      // The analysis reads it again and reports why it cannot.
      llvm::consumeError(source.takeError());
      continue;
    }
    for (const Directive& directive : source->directives) {
      if (directive.kind != Directive::Kind::Include) continue;
      const auto header = HeaderName::parse(directive.tokens);
      if (!header) continue;
      Strings searched = folders;
      if (!header->angled) searched.insert(searched.begin(), parentPath(includer));
      const auto exists = [&](const std::string& path) { return sources_.exists(path); };
      auto path = searchFolders(header->name, searched, exists);
      if (!path && !isLibraryHeader(*header)) {
        if (const auto folder = nearestFolder(header->name, includer)) {
          appendUnique(folders, *folder);
          path = joinPath(*folder, header->name);
        }
      }
      if (path && seen.insert(absolutePath(*path)).second) pending.push_back(absolutePath(*path));
    }
  }
  return folders;
}

}  // namespace cuvet
