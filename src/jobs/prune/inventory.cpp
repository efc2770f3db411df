#include "jobs/prune/inventory.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "build/database.h"
#include "project/project.h"
#include "support/encoding.h"
#include "support/files.h"

namespace cuvet::prune {
namespace {

namespace paths = llvm::sys::path;

bool isTemplate(StringRef path) { return path.ends_with(".h.in"); }
bool hasSourceName(StringRef path) { return languageOf(path) || isHeaderFile(path) || isTemplate(path); }

/// The path by which it is included, which for a template is that of the header made from it.
std::string includedPath(StringRef path) { return (isTemplate(path) ? path.drop_back(3) : path).str(); }

bool isBinary(const std::string& path) {
  constexpr uint64_t kSample = 4096;
  uint64_t size = 0;
  if (llvm::sys::fs::file_size(path, size)) return false;
  const auto start = llvm::MemoryBuffer::getFileSlice(path, std::min(size, kSample), 0);
  return start && !Encoding::of((*start)->getBuffer()).isUtf16() && looksBinary((*start)->getBuffer());
}

void note(std::vector<unsigned>& files, unsigned file) {
  if (files.empty() || files.back() != file) files.push_back(file);
}

std::string withSlashes(StringRef name) { return paths::convert_to_slash(name, paths::Style::windows); }

}  // namespace

bool usesNvrtc(StringRef text) {
  static const RE2 kCall(R"((?:nv|hip)rtc(?:Create|Compile)Program|jitify2?::|\bRaw(?:Module|Kernel)\(|nvrtc\.compile)",
                         RE2::Latin1);
  return RE2::PartialMatch({text.data(), text.size()}, kCall);
}

Inventory::Inventory(const Settings& settings, const Strings& roots) {
  Strings tops = {settings.root};
  llvm::append_range(tops, roots);
  if (!settings.build.empty()) {
    const std::string database = isFolder(settings.build) ? findDatabase(settings.build).value_or("") : settings.build;
    if (isFile(database)) tops.push_back(realPath(database));
  }
  Listing listing = Listing::of(tops);
  unreadable = std::move(listing.closedFolders);
  llvm::copy_if(listing.brokenLinks, std::back_inserter(brokenLinks), hasSourceName);
  for (Listing::File& file : listing.files) {
    includedPaths_.add(includedPath(file.path));
    files_.push_back(std::move(file));
  }
  build.readSettings(settings);
  for (const Listing::File& file : files_) {
    if (hasSourceName(file.path)) addSource(file);
  }
  // Fragments are found first, so that they are not taken for scripts. What the scripts then say finds more headers.
  for (unsigned source = 0; source < sources.size(); ++source) link(source);
  llvm::StringSet<> scripts;
  for (const Listing::File& file : files_) {
    const bool isScript = !indexes_.contains(file.realPath) || isTemplate(file.path);
    if (isScript && scripts.insert(file.realPath).second) addScript(file);
  }
  for (const std::string& path : build.forcedPaths) addOutside(path);
  if (!build.includeFolders.empty() || !build.forcedPaths.empty()) {
    for (unsigned source = 0; source < sources.size(); ++source) link(source);
  }
  for (const auto [index, source] : llvm::enumerate(sources)) {
    for (const unsigned included : source.included) sources[included].includers.push_back(index);
    if (build.forcedFiles.contains(paths::filename(source.path))) forced_.insert(index);
  }
  forced_ = withIncluded(forced_);
  llvm::sort(buildFiles);
}

ArrayRef<unsigned> Inventory::find(const Index& index, StringRef key) {
  const auto found = index.find(key);
  return found == index.end() ? ArrayRef<unsigned>() : ArrayRef(found->second);
}

std::optional<std::string> Inventory::read(const std::string& path) {
  auto bytes = readBytes(path);
  if (!bytes) {
    unreadable[path] = toString(bytes.takeError());
    return std::nullopt;
  }
  // Text that is not well-formed UTF-16 cannot be edited, but its names can still be seen.
  std::string text = llvm::expectedToOptional(decodeText(*bytes)).value_or(*bytes);
  if (StringRef(text).contains('\0')) llvm::erase(text, '\0');
  return text;
}

void Inventory::addSource(const Listing::File& file) {
  const auto [entry, isNew] = indexes_.try_emplace(file.realPath, sources.size());
  if (isNew) {
    sources.push_back({.path = file.realPath, .text = read(file.realPath).value_or(""), .isAside = true});
    includes_.emplace_back();
    skim(entry->second);
  }
  Source& source = sources[entry->second];
  if (file.path == file.realPath) {
    source.isAside &= file.isAside;
  } else {
    appendUnique(source.aliases, file.path);
  }
}

void Inventory::addScript(const Listing::File& file) {
  if (isBinary(file.realPath)) return;
  const std::optional<std::string> text = read(file.realPath);
  if (!text) {
    if (isDocument(file.path)) unreadable.erase(file.realPath);
    return;
  }
  build.read(file.realPath, *text);
  if (isBuildFile(file.path) && !file.isAside) buildFiles.push_back(file.realPath);
  if (!isDocument(file.path) && usesNvrtc(*text)) nvrtcScripts.push_back(*text);
}

void Inventory::addOutside(const std::string& path) {
  const std::vector<size_t> known = includedPaths_.endingIn(includedPath(path));
  if (llvm::any_of(known, [&](size_t file) { return files_[file].path == path; }) || !isFile(path)) return;
  includedPaths_.add(includedPath(path));
  addSource(files_.emplace_back(path, realPath(path), true));
}

void Inventory::skim(unsigned source) {
  const StringRef text = sources[source].text;
  build.readFlags(sources[source].path, text);
  for (StringRef rest = text.split("pop_macro").second; !rest.empty(); rest = rest.split("pop_macro").second)
    restored_.insert(takeWord(rest));
  skimDirectives(text, [&](const PossibleDirective& directive) { noteDirective(directive, source); });
}

void Inventory::noteDirective(const PossibleDirective& directive, unsigned source) {
  const StringRef keyword = directive.keyword;
  StringRef rest = directive.operand;
  if (isOneOf(keyword, {"define", "undef"})) note(boundIn_[takeWord(rest)], source);
  if (directive.isInclude()) {
    if (const auto header = headerAt(rest)) {
      includes_[source].push_back(*header);
    } else {
      sources[source].hasComputedInclude |= directive.startsLine;
      for (const std::string& name : fileNamesIn(rest)) includes_[source].push_back({name, true});
    }
  } else if (keyword == "define") {
    // A macro that is a file's name is there to be included.
    const auto header = headerAt(rest);
    if (header && (hasSourceName(header->name) || header->name.ends_with(".def"))) includes_[source].push_back(*header);
  }
  const bool mayBeExpression = keyword == "define" && rest.size() < 300 && !containsAny(rest, {";", "{"});
  if (!startsWithAny(keyword, {"if", "elif"}) && !mayBeExpression) return;
  while (!rest.empty()) {
    // Macros are in capitals or begin with an underscore; a test of another is just not simplified.
    const StringRef word = takeWord(rest);
    if (!word.empty() && (llvm::isUpper(word.front()) || word.front() == '_')) note(testedIn_[word], source);
  }
}

void Inventory::link(unsigned source) {
  for (const HeaderName& header : includes_[source]) {
    const std::string name = withSlashes(header.name);
    if (!header.angled && (name.starts_with("/") || name.starts_with("..") || sources[source].isAside))
      addOutside(joinPath(parentPath(sources[source].path), name));
    if (candidates(header, source).empty()) {
      for (const std::string& folder : build.includeFolders) {
        // The facts speak for a toolkit's headers, and the system's define nothing of the project's.
        const std::string path = joinPath(folder, name);
        if (isFile(path) && folder != "/usr/include" && !isFile(joinPath(folder, "cuda_runtime.h")) &&
            !isFile(joinPath(folder, "../cuda_runtime.h")))
          addOutside(path);
      }
    }
    for (const Listing::File* file : candidates(header, source)) {
      addSource(*file);
      const unsigned included = indexOf(file->realPath);
      sources[source].included.push_back(included);
      if (StringRef(name).ltrim("./").contains('/')) includedWithFolder_.insert(included);
    }
  }
  std::vector<unsigned>& included = sources[source].included;
  llvm::sort(included);
  included.erase(llvm::unique(included), included.end());
}

std::vector<const Listing::File*> Inventory::candidates(const HeaderName& header, unsigned from) const {
  const std::string name = withSlashes(header.name);
  const std::string beside = joinPath(parentPath(sources[from].path), name);
  // Windows ignores case, and any folder may be on the path.
  const std::string ending = joinPath("/", name);
  std::vector<const Listing::File*> found;
  for (const size_t index : includedPaths_.endingIn(name, FileIndex::Case::Any)) {
    const Listing::File& file = files_[index];
    if (!header.angled && file.path == beside && sources[from].aliases.empty()) return {&file};
    const StringRef path = includedPaths_[index];
    const bool isSameName = hasSourceName(path) || path.ends_with(ending);
    if (isSameName && file.realPath != sources[from].path) found.push_back(&file);
  }
  return found;
}

std::vector<unsigned> Inventory::resolve(const HeaderName& header, unsigned from) const {
  std::vector<unsigned> found;
  for (const Listing::File* file : candidates(header, from)) {
    if (const auto known = indexes_.find(file->realPath); known != indexes_.end()) appendUnique(found, known->second);
  }
  return found;
}

std::vector<unsigned> Inventory::named(StringRef fileName) const {
  std::vector<unsigned> found;
  for (const size_t file : includedPaths_.endingIn(fileName, FileIndex::Case::Any)) {
    if (const auto known = indexes_.find(files_[file].realPath); known != indexes_.end())
      found.push_back(known->second);
  }
  return found;
}

bool Inventory::mayShadow(const HeaderName& header, unsigned from) const {
  return llvm::any_of(candidates(header, from), [&](const Listing::File* file) {
    const std::string folder = StringRef(file->path).drop_back(header.name.size() + 1).str();
    if (!header.angled && folder == parentPath(sources[from].path)) return true;
    if (build.includeFolders.contains(folder)) return true;
    // A `cuda.h` that the project includes as `mine/cuda.h` is not on the path by its bare name.
    const auto known = indexes_.find(file->realPath);
    const bool hasLongerName = known != indexes_.end() && includedWithFolder_.contains(known->second);
    return StringRef(header.name).contains('/') || !hasLongerName;
  });
}

SourceSet Inventory::closure(SourceSet start, std::vector<unsigned> Source::* edges) const {
  std::vector<unsigned> pending;
  for (const size_t source : start) pending.push_back(source);
  while (!pending.empty()) {
    const Source& source = sources[pending.back()];
    pending.pop_back();
    for (const unsigned next : source.*edges) {
      if (start.contains(next)) continue;
      start.insert(next);
      pending.push_back(next);
    }
  }
  return start;
}

const SourceSet& Inventory::companionsOf(unsigned source) const {
  const auto [entry, isNew] = companions_.try_emplace(source);
  if (!isNew) return entry->second;
  // A header that nothing is seen to include may be included by anything.
  const bool isStray = sources[source].includers.empty() && !languageOf(sources[source].path);
  const bool isUnity = build.mentions("UNITY_BUILD") || build.mentions("CMAKE_UNITY_BUILD");
  if (isStray || isUnity || isForced(source)) return entry->second = SourceSet::below(sources.size());
  return entry->second = withIncluded(withIncluders(SourceSet::of(source))) | forced_;
}

}  // namespace cuvet::prune
