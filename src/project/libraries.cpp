#include "project/libraries.h"

#include "facts/libraries.h"
#include "facts/limits.h"
#include "source/include_paths.h"
#include "support/progress.h"
#include "toolchains/header_fetcher.h"

namespace cuvet {
namespace {

/// Follows every #include of the source through the command's folders, and asks of each whether it is wanted. One that
/// a macro names has an empty name.
bool anyInclude(const CompileCommand& command, SourceFiles& files,
                llvm::function_ref<bool(const std::string& name, bool isFound)> isWanted) {
  Strings searched = {command.directory};
  llvm::append_range(searched, command.includeFolders);
  llvm::append_range(searched, command.systemFolders);
  Strings pending = {command.namedPath()};
  const auto follow = [&](const std::string& name) {
    const auto path = searchFolders(name, searched, [&](const std::string& one) { return files.exists(one); });
    if (path) pending.push_back(*path);
    return isWanted(name, path.has_value());
  };
  if (llvm::any_of(command.forcedIncludes, follow)) return true;
  for (std::set<const SourceFile*> seen; !pending.empty();) {
    searched.front() = parentPath(pending.back());
    auto file = files.get(pending.back());
    pending.pop_back();
    // The trace will say why it cannot be read.
    if (llvm::errorToBool(file.takeError()) || !seen.insert(&*file).second) continue;
    for (const Directive& directive : file->directives) {
      if (directive.kind == Directive::Kind::Include &&
          follow(HeaderName::parse(directive.tokens).value_or(HeaderName()).name))
        return true;
    }
  }
  return false;
}

/// As against one that cuvet.toml names.
bool isPinned(const SuppliedLibrary& library) {
  const Strings pinned = supply(library.part, {}).folders;
  return !pinned.empty() && pinned.front() == library.folders.front();
}

}  // namespace

SuppliedLibrary supply(const LibraryPart& part, const OwnLibraries& own) {
  if (const auto versions = own.find(part.name); versions != own.end()) {
    const auto folders = versions->second.find(part.version);
    if (folders != versions->second.end()) return {part, folders->second};
  }
  SuppliedLibrary library{part};
  for (const HeaderSet* set : pinnedSetsOf(part)) llvm::append_range(library.folders, set->includeFolders());
  return library;
}

std::vector<LibraryPart> partsOf(ArrayRef<SuppliedLibrary> libraries) {
  std::vector<LibraryPart> parts;
  for (const SuppliedLibrary& library : libraries) parts.push_back(library.part);
  return parts;
}

bool mayInclude(const CompileCommand& command, StringRef library, const Strings& folders, SourceFiles& files) {
  const Library* known = findLibrary(library);
  // A version that is nowhere tells nothing.
  if (known == nullptr && llvm::none_of(folders, isFolder)) return true;
  // The toolkit's own headers include CCCL's.
  const bool isCccl = library == "cccl";
  if (isCccl && command.language == Language::Cuda) return true;
  const auto exists = [&](const std::string& path) { return files.exists(path); };
  return anyInclude(command, files, [&](const std::string& name, bool) {
    if (name.empty() || (isCccl && cudaFacts().hasHeader(name))) return true;
    return (known != nullptr ? known->ownsHeader(name) : searchFolders(name, folders, exists).has_value());
  });
}

bool needsTorch(const CompileCommand& command, SourceFiles& files) {
  return anyInclude(command, files, [](StringRef name, bool isFound) {
    return !isFound && startsWithAny(name, {"torch/", "ATen/", "c10/", "THC/"});
  });
}

void fetchLibraries(ArrayRef<const Unit*> units, bool offline) {
  std::vector<const HeaderSet*> sets;
  for (const Unit* unit : units) {
    for (const SuppliedLibrary& library : unit->command.libraries) {
      if (!isPinned(library)) continue;
      for (const HeaderSet* set : pinnedSetsOf(library.part)) appendUnique(sets, set);
    }
  }
  HeaderFetcher fetcher(offline);
  fetcher.fetch(sets);
  if (!fetcher.firstFailure().empty()) notify(fetcher.shortfall());
}

void forgetLibrariesOf(const Unit& unit, SourceFiles& files) {
  for (const SuppliedLibrary& library : unit.command.libraries) {
    if (isPinned(library)) files.forget(realPath(library.folders.front()));
  }
}

Error forEachByLibraries(ArrayRef<const Unit*> units, SourceFiles& files, llvm::function_ref<Error(size_t)> visit) {
  std::map<std::vector<LibraryPart>, std::vector<size_t>> groups;
  for (const auto [index, unit] : llvm::enumerate(units)) groups[partsOf(unit->command.libraries)].push_back(index);
  for (const std::vector<size_t>& group : llvm::make_second_range(groups)) {
    for (const size_t index : group) {
      if (Error error = visit(index)) return error;
    }
    forgetLibrariesOf(*units[group.front()], files);
  }
  return Error::success();
}

Error checkLibrariesAreHere(const CompileCommand& command) {
  for (const SuppliedLibrary& library : command.libraries) {
    const auto& [part, folders] = library;
    if (folders.empty()) {
      const std::vector<Version> known = libraryVersions(part.name);
      const std::string others = known.empty() ? "" : fmt(", only of {0}", describeVersions(known, {}));
      return failure("cuvet has no headers of {0}{1}; name their folder under [libraries.{2}] in cuvet.toml",
                     part.str(), others, part.name);
    }
    if (isFolder(folders.front())) continue;
    if (!isPinned(library)) return failure("{0}, the folder of {1}, does not exist", folders.front(), part.str());
    return failure("the headers of {0} have not been fetched", part.str());
  }
  return Error::success();
}

}  // namespace cuvet
