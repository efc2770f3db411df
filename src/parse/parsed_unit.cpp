#include "parse/parsed_unit.h"

#include <clang/Sema/Sema.h>

#include "support/files.h"

namespace cuvet {

ParsedUnit::ParsedUnit(const Trace& trace, size_t pass, const Dialect& dialect)
    : trace(trace), pass(pass), dialect(dialect) {
  for (const std::string& folder : dialect.toolkitFolders) realToolkitFolders_.push_back(realPath(folder));
  // A CCCL of the target's is as much nvcc's own as the toolkit's is.
  llvm::append_range(realToolkitFolders_, dialect.libraryFolders);
}

clang::ASTContext& ParsedUnit::context() const { return sema->getASTContext(); }
const clang::SourceManager& ParsedUnit::sources() const { return sema->getSourceManager(); }

const FileTrace* ParsedUnit::projectFileAt(SourceLocation location) const {
  if (location.isInvalid() || sources().isLoadedSourceLocation(location)) return nullptr;
  const clang::FileID id = sources().getFileID(location);
  const auto [entry, isNew] = projectFiles_.try_emplace(id);
  const auto file = isNew ? sources().getFileEntryRefForID(id) : std::nullopt;
  if (!file || sources().isInSystemHeader(sources().getLocForStartOfFile(id))) return entry->second;
  const std::string path = realPath(file->getName());
  for (const FileTrace& candidate : trace.projectFiles()) {
    if (candidate.source->path == path) entry->second = &candidate;
  }
  return entry->second;
}

bool ParsedUnit::isInProject(SourceLocation location) const {
  return projectFileAt(sources().getExpansionLoc(location)) != nullptr;
}

bool ParsedUnit::isSpeltInProject(SourceLocation location) const {
  // A pasted token is spelt in a scratch buffer, on behalf of the macro that pasted it.
  while (location.isMacroID() && sources().isWrittenInScratchSpace(sources().getSpellingLoc(location))) {
    location = sources().isMacroArgExpansion(location) ? sources().getImmediateSpellingLoc(location)
                                                       : sources().getImmediateExpansionRange(location).getBegin();
  }
  return projectFileAt(sources().getSpellingLoc(location)) != nullptr;
}

bool ParsedUnit::isInToolkit(SourceLocation location) const {
  const clang::FileID id = sources().getFileID(sources().getExpansionLoc(location));
  const auto [entry, isNew] = toolkitFiles_.try_emplace(id);
  if (const auto file = isNew ? sources().getFileEntryRefForID(id) : std::nullopt)
    entry->second = isToolkitHeader(absolutePath(file->getName()));
  return entry->second;
}

bool ParsedUnit::isToolkitHeader(StringRef path) const {
  const auto holds = [&](const std::string& folder) {
    return isWithin(path, folder) && cudaFacts().hasHeader(path.substr(folder.size() + 1));
  };
  return llvm::any_of(dialect.toolkitFolders, holds) || llvm::any_of(realToolkitFolders_, holds);
}

Location ParsedUnit::locate(SourceLocation location) const {
  SourceLocation place = sources().getFileLoc(location);
  if (projectFileAt(place) == nullptr) place = sources().getExpansionLoc(location);
  const FileTrace* file = projectFileAt(place);
  if (file == nullptr) return {trace.mainFile().path};
  return file->source->locate(sources().getFileOffset(place),
                              clang::Lexer::MeasureTokenLength(place, sources(), sema->getLangOpts()));
}

SourceLocation ParsedUnit::locationOf(const Inclusion& inclusion) const {
  const auto file = sources().getFileManager().getOptionalFileRef(inclusion.from->path);
  const clang::FileID id = file && inclusion.directive != nullptr ? sources().translateFile(*file) : clang::FileID();
  return id.isValid() ? sources().getComposedLoc(id, inclusion.directive->begin) : SourceLocation();
}

void ParsedUnit::forEachOrigin(SourceLocation location,
                               llvm::function_ref<void(const FileTrace&, unsigned)> visit) const {
  while (location.isValid()) {
    const SourceLocation spelling = sources().getSpellingLoc(location);
    if (const FileTrace* file = projectFileAt(spelling)) visit(*file, sources().getFileOffset(spelling));
    location = location.isMacroID() ? sources().getImmediateExpansionRange(location).getBegin() : SourceLocation();
  }
}

PassSet ParsedUnit::liveAt(SourceLocation location) const {
  PassSet live = trace.passes.all();
  forEachOrigin(location, [&](const FileTrace& file, unsigned offset) { live &= file.liveAt(offset); });
  return live;
}

bool ParsedUnit::isTargeted(SourceLocation location) const {
  bool targeted = false;
  forEachOrigin(location, [&](const FileTrace& file, unsigned offset) {
    targeted |= file.targeted[file.source->directivesBefore(offset)];
  });
  return targeted;
}

bool ParsedUnit::isForWindowsAlone(SourceLocation location) const {
  const PassSet& windows = trace.passes.windows;
  return windows.contains(pass) && isTargeted(location) && liveAt(location).isSubsetOf(windows);
}

bool ParsedUnit::mayMeet(StringRef macro, SourceLocation definition, bool isToolkits) const {
  return !isForWindowsAlone(definition) || (isToolkits && !macro.starts_with("__"));
}

}  // namespace cuvet
