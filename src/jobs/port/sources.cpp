#include "jobs/port/sources.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "build/command_line.h"
#include "facts/hip.h"
#include "jobs/port/toolkit_names.h"
#include "support/files.h"

namespace cuvet {
namespace {

namespace fs = llvm::sys::fs;

bool isSource(StringRef path) {
  // The build makes a source from such a template.
  path.consume_back(".in");
  return languageOf(path) || isHeaderFile(path);
}

bool needsTranslating(StringRef path) {
  const std::string text = llvm::expectedToOptional(readText(path)).value_or("");
  return llvm::any_of(lex(text), [](const Token& token) {
    return (isToolkitName(token.text) && hipNameFor(token.text) != token.text) || isNvidiaMacro(token.text);
  });
}

class Gatherer {
 public:
  Gatherer(PortSources& sources, std::string output) : sources_(sources), output_(std::move(output)) {}

  Error gather(const Strings& paths, const CompileCommand& command) {
    // A folder is mirrored as it is, but a file brings its headers from wherever they are.
    bringsAllHeaders_ = !llvm::all_of(paths, isFolder);
    sources_.root = isFolder(paths.front()) ? paths.front() : parentPath(paths.front());
    for (const std::string& path : paths) {
      if (isWithin(path, output_)) return inputInOutput(path);
      if (!isFolder(path) && !isSource(path)) return failure("{0} is not a CUDA or C++ file", displayPath(path));
      list(path);
    }
    for (const std::string& path : listed_) widenRoot(path);
    for (const std::string& path : listed_) {
      if (isSource(path)) {
        read(path);
      } else {
        fragments_.add(path);
      }
    }
    for (const std::string& path : command.forcedIncludes) bring(path);
    // A header that comes in may define the macro by which another is included.
    for (size_t known = 0; known != sources_.files.size();) {
      known = sources_.files.size();
      for (size_t index = 0; index < sources_.files.size(); ++index) bringIncludes(sources_.files[index]);
    }
    return nameFiles();
  }

 private:
  static Error inputInOutput(StringRef path) {
    return failure("{0} is in the output folder; port never writes over its input", displayPath(path));
  }

  void leaveOut(const std::string& path, std::string reason) {
    sources_.unreadable.push_back({path, std::move(reason), TargetSet::of(0)});
  }

  void widenRoot(StringRef path) {
    while (!isWithin(path, sources_.root)) sources_.root = parentPath(sources_.root);
  }

  void list(const std::string& path) {
    if (!isFolder(path)) {
      listed_.insert(path);
      return;
    }
    std::set<std::string> folders = {path};
    for (const std::string& file : listProjectFiles(path, {})) {
      if (isWithin(file, output_)) {
        if (isSource(file) && file != output_) sources_.withinOutput.push_back(file);
        continue;
      }
      listed_.insert(file);
      for (std::string folder = parentPath(file); folders.insert(folder).second;) folder = parentPath(folder);
    }
    for (const std::string& folder : folders) {
      for (const std::string& entry : listFolder(folder)) noteUnlisted(entry);
    }
  }

  /// What a listing passes over, and may have held sources.
  void noteUnlisted(const std::string& path) {
    if (isFile(path) || llvm::sys::path::filename(path).starts_with(".") || isWithin(realPath(path), output_)) return;
    std::error_code error;
    if (!isFolder(path)) {
      if (isSource(path)) leaveOut(path, "it is a broken link or a special file");
    } else if (const fs::directory_iterator entries(path, error); error) {
      leaveOut(path, "the folder cannot be read: " + error.message());
    } else if (fs::is_symlink_file(path) && llvm::any_of(listProjectFiles(path, {}), needsPorting)) {
      leaveOut(path, "port does not follow a link to a folder; only what is included from it was translated");
    }
  }

  static bool needsPorting(const std::string& path) { return languageOf(path) == Language::Cuda; }

  void read(const std::string& path) {
    if (!seen_.insert(path).second) return;
    if (Error error = add(path)) leaveOut(path, toString(std::move(error)));
  }

  Error add(const std::string& path) {
    auto bytes = readBytes(path);
    auto text = bytes ? decodeText(*bytes) : bytes.takeError();
    if (!text) return text.takeError();
    if (text->size() > SourceFile::kSizeLimit)
      return failure("it is larger than the limit of {0} MB", SourceFile::kSizeLimit >> 20);
    if (looksBinary(*text)) return failure("it {0}", kNotText);
    survey(sources_.files.emplace_back(sources_.files.size(), path, Encoding::of(*bytes), std::move(*text)), sources_);
    return Error::success();
  }

  void bring(const std::string& path) {
    if (path == output_ || !isFile(path)) return;
    if (bringsAllHeaders_) widenRoot(path);
    if (isWithin(path, sources_.root)) {
      read(path);
    } else if (seen_.insert(path).second && needsTranslating(path)) {
      leaveOut(path, "it is included and uses CUDA, but lies outside the folder that was ported; name its folder too");
    }
  }

  void bringIncludes(PortFile& file) {
    file.includes = includesOf(file, sources_);
    for (const PortFile::Include& include : file.includes) {
      const std::string& name = include.header.name;
      if (include.header.angled && (cudaFacts().hasHeader(name) || libstdcxxFacts().hasHeader(name))) continue;
      if (const auto found = search(name, file)) {
        bring(*found);
        continue;
      }
      for (const size_t fragment : fragments_.endingIn(name)) read(fragments_[fragment]);
    }
  }

  std::optional<std::string> search(const std::string& name, const PortFile& from) const {
    Strings folders = {parentPath(from.path)};
    if (!cudaFacts().hasHeader(name)) llvm::append_range(folders, sources_.includeFolders);
    const auto locally = [](const std::string& path) { return resolveLocally(path, "/"); };
    const auto found = searchFolders(name, folders, [&](const std::string& path) { return isFile(locally(path)); });
    if (!found) return std::nullopt;
    return locally(*found);
  }

  Error nameFiles() {
    const auto nameOf = [&](StringRef path) { return path.drop_front(sources_.root.size()).ltrim('/').str(); };
    std::set<StringRef> translated;
    for (PortFile& file : sources_.files) {
      if (isWithin(realPath(file.path), output_)) return inputInOutput(realPath(file.path));
      translated.insert(file.path);
      file.name = nameOf(file.path);
    }
    for (const std::string& path : listed_) {
      if (isWithin(realPath(path), output_)) return inputInOutput(realPath(path));
      if (!isSource(path) && !translated.contains(path)) sources_.others.emplace_back(path, nameOf(path));
    }
    return Error::success();
  }

  PortSources& sources_;
  std::string output_;
  bool bringsAllHeaders_ = false;
  std::set<std::string> listed_;
  /// The files that were taken for sources, whether or not they could be read.
  std::set<std::string> seen_;
  /// The listed files with other extensions than a source's.
  FileIndex fragments_;
};

}  // namespace

PortFile::PortFile(size_t number, std::string path, Encoding encoding, std::string decoded)
    : number(number), path(std::move(path)), encoding(encoding), text(std::move(decoded)), outline(text) {
  DirectiveScanner scanner;
  for (const Token& token : outline.tokens()) scanner.feed(token);
  directives = std::move(scanner).finish();
}

Error gatherSources(const Selection& selection, const std::string& output, PortSources& sources) {
  auto paths = resolvePaths(selection.paths);
  auto settings = paths ? settingsFor(selection.paths) : paths.takeError();
  if (!settings) return settings.takeError();
  CompileCommand command{.directory = absolutePath(".")};
  if (Error error = applyFlags(command, selection.flags).takeError()) return error;
  sources.includeFolders = command.includeFolders;
  for (const auto& [name, value] : command.defines) {
    const Macro* macro = value ? Macro::fromText(fmt("{0} {1}", name, *value)) : nullptr;
    if (macro != nullptr) sources.macros[macro->name].push_back({nullptr, *macro});
  }
  if (Error error = Gatherer(sources, output).gather(*paths, command)) return error;
  if (sources.files.empty() && sources.unreadable.empty())
    return failure("no source files in {0}", displayPath(paths->front()));
  followIncludes(sources);
  return Error::success();
}

}  // namespace cuvet
