#include "project/cuda_sources.h"

#include <deque>
#include <set>

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "build/command.h"
#include "facts/family.h"
#include "source/include_paths.h"
#include "support/files.h"

namespace cuvet {
namespace {

namespace fs = llvm::sys::fs;

bool holdsNoSources(const std::string& folder) {
  if (isOneOf(llvm::sys::path::filename(folder), {".git", "CMakeFiles", "node_modules", "site-packages"})) return true;
  return llvm::any_of(std::array{"CMakeCache.txt", "pyvenv.cfg", "conda-meta", "bin/nvcc"},
                      [&](const char* mark) { return fs::exists(joinPath(folder, mark)); });
}

/// The position of the source that `name` means, if it lies beside `includer` or no other has that name.
std::optional<size_t> sourceMeant(const FileIndex& sources, StringRef name, StringRef includer) {
  const std::vector<size_t> namesakes = sources.endingIn(name);
  for (const size_t position : namesakes) {
    if (sources[position] == joinPath(parentPath(includer), name)) return position;
  }
  return namesakes.size() == 1 ? std::optional(namesakes.front()) : std::nullopt;
}

}  // namespace

Strings takeFragments(Strings& sources, Strings headers) {
  const FileIndex index(sources);
  std::set<std::string> fragments;
  while (!headers.empty()) {
    const std::string includer = std::move(headers.back());
    headers.pop_back();
    // The analysis reports a header that cannot be read.
    const std::string text = llvm::expectedToOptional(readText(includer)).value_or("");
    skimDirectives(text, [&](const PossibleDirective& directive) {
      const auto header = directive.startsLine && directive.isInclude() ? headerAt(directive.operand) : std::nullopt;
      if (!header || languageOf(header->name) != Language::Cuda) return;
      const auto position = sourceMeant(index, header->name, includer);
      if (position && fragments.insert(index[*position]).second) headers.push_back(index[*position]);
    });
  }
  llvm::erase_if(sources, [&](const std::string& source) { return fragments.contains(source); });
  return {fragments.begin(), fragments.end()};
}

bool isCudaHeader(const std::string& path, SourceFiles& files) {
  const std::string extension = llvm::sys::path::extension(path).lower();
  if (extension == ".cuh") return true;
  if (!isOneOf(extension, {".h", ".hpp", ".hh", ".hxx"})) return false;
  auto header = files.get(path);
  if (!header) {
    // The analysis reads it again and reports why it cannot.
    llvm::consumeError(header.takeError());
    return true;
  }
  const auto includesToolkit = [](const Directive& directive) {
    if (directive.kind != Directive::Kind::Include) return false;
    const auto name = HeaderName::parse(directive.tokens);
    return name && cudaFacts().isPublicHeader(name->name);
  };
  return header->identifiers.contains("__global__") || header->identifiers.contains("__device__") ||
         llvm::any_of(header->directives, includesToolkit);
}

Strings findCudaSources(const std::string& folder) {
  const std::string top = realPath(folder);
  Strings sources;
  llvm::StringSet<> seen;
  // Links wait at the back, so that a file goes by its plain name if it has one.
  for (std::deque<std::string> pending = {folder}; !pending.empty();) {
    const std::string current = std::move(pending.front());
    pending.pop_front();
    if (!seen.insert(realPath(current)).second) continue;
    std::error_code error;
    for (fs::directory_iterator entry(current, error), end; !error && entry != end; entry.increment(error)) {
      const std::string& path = entry->path();
      if (languageOf(path) == Language::Cuda && isFile(path)) sources.push_back(path);
      if (entry->type() == fs::file_type::regular_file || !isFolder(path) || holdsNoSources(path)) continue;
      if (!fs::is_symlink_file(path)) {
        pending.push_front(path);
      } else if (!isWithin(top, realPath(path))) {
        pending.push_back(path);
      }
    }
  }
  llvm::sort(sources);
  return sources;
}

}  // namespace cuvet
