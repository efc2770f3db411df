#include "project/project.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "build/command_line.h"
#include "build/database.h"
#include "facts/targets.h"
#include "project/cuda_sources.h"
#include "project/git.h"
#include "project/include_inference.h"
#include "project/location.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Origin = CompileCommand::Origin;

/// Later flags replace earlier ones of their kind, as they would in a build file.
Error overlayFlags(CompileCommand& command, const Strings& flags, const std::string& directory, bool nvccSpelling) {
  CompileCommand added{.directory = directory, .usesNvcc = nvccSpelling, .language = command.language};
  auto sources = applyFlags(added, flags);
  if (!sources) return failure("in the flags `{0}`: {1}", shellQuoted(flags), toString(sources.takeError()));
  if (!sources->empty())
    return failure("{0} is among the compiler flags; name files before `--`", displayPath(sources->front()));
  command.language = added.language;
  if (added.standard != 0) command.standard = added.standard;
  if (!added.virtualArchs.empty() || !added.archKeyword.empty()) {
    command.virtualArchs = added.virtualArchs;
    command.realArchs = added.realArchs;
    command.archKeyword = added.archKeyword;
    command.shorthandArch = added.shorthandArch;
  }
  llvm::append_range(command.defines, added.defines);
  llvm::append_range(command.includeFolders, added.includeFolders);
  llvm::append_range(command.systemFolders, added.systemFolders);
  llvm::append_range(command.forcedIncludes, added.forcedIncludes);
  llvm::append_range(command.hostFlags, added.hostFlags);
  if (!command.usesNvcc && command.language != Language::Cuda) return Error::success();
  llvm::append_range(command.options, added.options);
  llvm::append_range(command.unknownFlags, added.unknownFlags);
  llvm::append_range(command.refusedOptions, added.refusedOptions);
  return Error::success();
}

/// nvcc finds the toolkit's headers itself, so flags that name their folder and no GPU are a host compiler's.
bool hasHostCompilersFlags(const CompileCommand& command) {
  const auto isToolkits = [](const std::string& folder) {
    return isFile(folder + "/cuda_runtime_api.h") || firstMatch(folder, R"(/(cuda[-\d.]*)/include$)");
  };
  return command.language != Language::Cuda && command.virtualArchs.empty() && command.archKeyword.empty() &&
         (llvm::any_of(command.includeFolders, isToolkits) || llvm::any_of(command.systemFolders, isToolkits));
}

size_t sharedLength(StringRef a, StringRef b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

/// placeOf each path that the user typed.
Expected<Strings> locatePaths(const Strings& typed) {
  Strings paths;
  for (const std::string& path : pathsOrHere(typed)) {
    const std::string local = llvm::sys::fs::exists(path) ? path : resolveLocally(path, absolutePath("."));
    if (!llvm::sys::fs::exists(local)) return failure("{0} does not exist", path);
    paths.push_back(placeOf(local));
  }
  return paths;
}

bool isCudaCommand(const CompileCommand& command) { return command.language == Language::Cuda; }

class Loader {
 public:
  Loader(const Selection& selection, Project& project) : selection_(selection), project_(project) {}

  Error load() {
    if (Error error = locatePaths(selection_.paths).moveInto(paths_)) return error;
    if (Error error = resolvePaths(paths_).moveInto(realPaths_)) return error;
    if (selection_.isDistrusted) distrustProjects(paths_);
    if (Error error = findSettings(paths_.front()).moveInto(project_.settings)) return error;
    const Settings& settings = project_.settings;
    project_.boundary = editBoundary(settings, selection_.paths);
    project_.isWhole = isWithin(settings.root, paths_.front());
    project_.overridesTargets = !selection_.targets.empty() && !settings.targets.empty();
    const Strings& chosen = selection_.targets.empty() ? settings.targets : selection_.targets;
    if (Error error = expandTargets(chosen.empty() ? defaultTargets() : chosen).moveInto(project_.targets))
      return error;
    nvccSpelling_ =
        llvm::any_of(selection_.flags, isNvccFlag) || llvm::any_of(project_.targets, [](const Target& target) {
          return target.compiler != Compiler::Clang && target.compiler != Compiler::Dpcpp;
        });
    if (Error error = readBuild()) return error;
    for (const std::string& path : paths_) {
      if (Error error = addPath(path)) return error;
    }
    findUnlistedSources();
    if (project_.units.empty() && project_.unreadable.empty()) {
      return failure("no source files to check in {0}{1}", displayPath(paths_.front()),
                     project_.database.empty() ? "" : " are listed in " + displayPath(project_.database));
    }
    return Error::success();
  }

 private:
  /// By either of its names, if a link gives it two.
  bool isSelected(StringRef named, StringRef real) const {
    return llvm::any_of(paths_, [&](StringRef chosen) { return isWithin(named, chosen); }) ||
           llvm::any_of(realPaths_, [&](StringRef chosen) { return isWithin(real, chosen); });
  }
  bool isSelected(const CompileCommand& command) const { return isSelected(command.namedPath(), command.file); }

  bool isExcluded(StringRef named, StringRef real) const {
    return project_.settings.excludes(named) || project_.settings.excludes(real);
  }

  void findUnlistedSources() {
    llvm::StringSet<> known;
    for (const Unit& unit : project_.units) known.insert(unit.command.file);
    for (const Unanalyzed& entry : project_.unreadable) known.insert(realPath(entry.file));
    // Its log or database then hides them, or it was configured without them.
    const bool buildLacksCuda = !project_.database.empty() && llvm::none_of(commands_, isCudaCommand);
    for (const std::string& path : paths_) {
      const std::string& folder = path == "/" ? project_.settings.root : path;
      for (const std::string& source : findCudaSources(folder)) {
        const std::string real = realPath(source);
        if (!known.insert(real).second) continue;
        const bool isHidden = StringRef(source).drop_front(folder.size()).contains("/.");
        if (buildLacksCuda && !isHidden && !isExcluded(source, real)) {
          leaveOpen(real, fmt("{0} has no command for any CUDA source", displayPath(project_.database)));
        } else {
          project_.unlistedSources.push_back(real);
        }
      }
    }
  }

  void leaveOpen(std::string file, std::string reason) {
    project_.unreadable.push_back({std::move(file), std::move(reason), TargetSet::below(project_.targets.size())});
  }

  Error readBuild() {
    std::string path = selection_.build.empty() ? project_.settings.build : absolutePath(selection_.build);
    if (!path.empty() && !llvm::sys::fs::exists(path))
      return failure("the build {0} does not exist", displayPath(path));
    const bool searches = path.empty() && selection_.flags.empty();
    for (std::string folder = paths_.front(); searches && path.empty() && isWithin(folder, project_.settings.root);
         folder = parentPath(folder)) {
      path = findDatabase(folder).value_or("");
    }
    if (path.empty()) return Error::success();
    if (selection_.isDistrusted && isFolder(path)) distrustProjects({path});
    auto database = readDatabase(path, project_.settings.root);
    if (!database) return database.takeError();
    for (CompileCommand& command : database->commands) {
      if (!command.link.empty()) command.setFile(placeOf(command.link));
    }
    // With -p alone the user means the whole build, wherever its sources are.
    if (selection_.paths.empty() && !selection_.build.empty() &&
        llvm::none_of(database->commands, [&](const CompileCommand& one) { return isSelected(one); })) {
      paths_ = realPaths_ = {"/"};
      if (selection_.isDistrusted) distrustSourcesOf(*database);
    }
    const auto isSelectedCuda = [&](const CompileCommand& one) { return isSelected(one) && isCudaCommand(one); };
    if (searches && isFolder(paths_.front()) && llvm::none_of(database->commands, isSelectedCuda)) {
      setAside(*database);
    } else {
      adopt(std::move(*database));
    }
    return Error::success();
  }

  static void distrustSourcesOf(const Database& database) {
    std::set<std::string> folders;
    for (const CompileCommand& command : database.commands) folders.insert(parentPath(command.file));
    if (!folders.empty()) distrustProjects({folders.begin(), folders.end()});
  }

  /// A build that was only found, and has nothing for these files.
  void setAside(const Database& database) {
    const std::string name = displayPath(database.path);
    project_.assumptions.push_back(fmt("{0} has no CUDA commands for these files, so it was not used", name));
    if (llvm::none_of(database.commands, isCudaCommand) && project_.settings.flags.empty()) buildWithoutCuda_ = name;
    keepUnreadable(database);
  }

  void keepUnreadable(const Database& database) {
    for (const Unanalyzed& entry : database.unreadable) {
      const std::string real = realPath(entry.file);
      const std::string named = placeOf(entry.file);
      if (entry.file == database.path) {
        leaveOpen(entry.file, entry.reason);
      } else if ((isSelected(named, real) || (project_.isWhole && !isFile(real))) && !isExcluded(named, real)) {
        leaveOpen(real, entry.reason);
      }
    }
  }

  void adopt(Database database) {
    project_.database = database.path;
    commands_ = std::move(database.commands);
    const size_t ungenerated = std::erase_if(commands_, [&](const CompileCommand& one) {
      return !isCudaCommand(one) && isWithin(one.file, parentPath(database.path)) &&
             parentPath(database.path) != project_.settings.root && !isFile(one.file);
    });
    if (ungenerated > 0)
      project_.assumptions.push_back(
          fmt("left out {0} that the build has yet to generate", plural(ungenerated, "host source")));
    keepUnreadable(database);
    if (project_.isWhole) accountForSourcesElsewhere();
  }

  void accountForSourcesElsewhere() {
    std::set<std::string> elsewhere;
    for (const CompileCommand& command : commands_) {
      if (!isCudaCommand(command) || isSelected(command)) continue;
      if (isFile(command.file)) {
        elsewhere.insert(command.file);
      } else {
        leaveOpen(command.file, "the build compiles it, but it is not on this machine");
      }
    }
    if (elsewhere.empty()) return;
    project_.assumptions.push_back(fmt("left out {0} of the build outside the project, such as {1}",
                                       plural(elsewhere.size(), "CUDA source"), displayPath(*elsewhere.begin())));
  }

  Error addPath(const std::string& path) {
    const bool named = !isFolder(path);
    if (named && !languageOf(path) && !isHeaderFile(path) && !llvm::is_contained(selection_.flags, "-x")) {
      return failure("{0} is not a CUDA or C++ file; to use a build's commands, pass it with -p", displayPath(path));
    }
    const std::string real = realPath(path);
    bool listed = false;
    for (const CompileCommand& command : commands_) {
      if (!isWithin(command.namedPath(), path) && !isWithin(command.file, real)) continue;
      if (!named && isExcluded(command.namedPath(), command.file)) continue;
      listed = true;
      if (Error error = add(command, named)) return error;
    }
    if (named && !listed) return add(commandForUnlisted(path, path), true);
    if (named || !project_.database.empty()) return Error::success();
    for (const std::string& file : filesToCheckIn(path)) {
      if (languageOf(file) == Language::Cuda && !buildWithoutCuda_.empty()) {
        const std::string build = std::exchange(buildWithoutCuda_, "");
        leaveOpen(absolutePath(build),
                  "it has no command for any CUDA source, so their flags were guessed; name a "
                  "build that has them with -p, or give flags after `--` or in cuvet.toml");
      }
      if (Error error = add(commandForUnlisted(file, path), false)) return error;
    }
    return Error::success();
  }

  /// Its sources or, if it has none, its CUDA headers.
  Strings filesToCheckIn(const std::string& folder) {
    const Strings ignored = ignoredFolders(folder);
    const std::string realFolder = realPath(folder);
    Strings sources;
    Strings others;
    for (const std::string& file : listProjectFiles(folder, project_.settings)) {
      const std::string real = realFolder + file.substr(folder.size());
      if (llvm::any_of(ignored, [&](StringRef one) { return isWithin(real, one); })) continue;
      if (languageOf(file)) {
        sources.push_back(file);
      } else {
        others.push_back(file);
      }
    }
    if (!sources.empty()) return sources;
    llvm::erase_if(others, [&](const std::string& file) { return !isCudaHeader(file, project_.files); });
    if (!others.empty())
      project_.assumptions.push_back(
          fmt("{0} has no sources, so each of its CUDA headers was checked alone", displayPath(folder)));
    return others;
  }

  const CompileCommand* nearestCommand(const std::string& file, std::optional<Language> language) const {
    const CompileCommand* nearest = nullptr;
    for (const CompileCommand& other : commands_) {
      if (language && other.language != language) continue;
      if (nearest == nullptr || sharedLength(other.namedPath(), file) > sharedLength(nearest->namedPath(), file))
        nearest = &other;
    }
    return nearest;
  }

  CompileCommand commandForUnlisted(const std::string& file, const std::string& selected) {
    const Language language = languageOf(file).value_or(Language::Cuda);
    if (const CompileCommand* nearest = nearestCommand(file, language)) {
      project_.assumptions.push_back(
          fmt("{0} is not in the build; it gets the flags of {1}", displayPath(file), displayPath(nearest->file)));
      CompileCommand borrowed = *nearest;
      borrowed.setFile(file);
      return borrowed;
    }
    const bool hasFlags = !selection_.flags.empty() || !project_.settings.flags.empty();
    CompileCommand command{.directory = absolutePath("."),
                           .origin = hasFlags ? Origin::Given : Origin::Inferred,
                           .usesNvcc = nvccSpelling_ && (language == Language::Cuda || hasFlags),
                           .language = language};
    command.setFile(file);
    if (const CompileCommand* other = nearestCommand(file, std::nullopt)) {
      project_.assumptions.push_back(
          fmt("{0} is not in the build, nor is any file of its language; it gets the macros and include paths of {1}",
              displayPath(file), displayPath(other->file)));
      command.defines = other->defines;
      command.includeFolders = other->includeFolders;
      command.systemFolders = other->systemFolders;
      command.standard = other->standard;
    } else if (!hasFlags && !project_.database.empty()) {
      appendUnique(project_.assumptions,
                   fmt("{0} has no compile commands, so include paths were inferred, with C++17 and sm_80",
                       displayPath(project_.database)));
    } else if (!hasFlags) {
      appendUnique(
          project_.assumptions,
          "no compile commands were found, so include paths were inferred, with C++17 and sm_80; pass -p BUILD "
          "or flags after `--` for exact results");
    }
    if (hasFlags) return command;
    if (!inference_)
      inference_.emplace(
          listProjectFiles(isWithin(selected, project_.settings.root) ? project_.settings.root : selected, {}),
          project_.files);
    for (const std::string& folder : inference_->foldersFor(file)) appendUnique(command.includeFolders, folder);
    return command;
  }

  /// nvcc adds the flags in these variables to every command that it is given.
  Error addEnvironmentsFlags(CompileCommand& command) {
    for (const StringRef variable : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
      const Strings flags = splitCommandLine(environment(variable).value_or(""));
      if (flags.empty() || !command.usesNvcc) continue;
      const int standard = command.standard;
      if (Error error = applyFlags(command, flags).takeError())
        return failure("in {0}: {1}", variable, toString(std::move(error)));
      if (standard != 0 && variable == "NVCC_PREPEND_FLAGS") command.standard = standard;
      appendUnique(project_.assumptions, fmt("{0} adds `{1}` to nvcc's commands", variable, shellQuoted(flags)));
    }
    return Error::success();
  }

  Error add(CompileCommand command, bool named) {
    const Settings& settings = project_.settings;
    Strings added = settings.flags;
    llvm::append_range(added, selection_.flags);
    if (Error error = overlayFlags(command, settings.flags, settings.root, true)) return error;
    if (Error error = overlayFlags(command, selection_.flags, absolutePath("."), nvccSpelling_)) return error;
    if (command.origin == Origin::Given && hasHostCompilersFlags(command)) command.usesNvcc = false;
    if (Error error = addEnvironmentsFlags(command)) return error;
    if (llvm::any_of(seen_[command.file], [&](const CompileCommand& other) { return other == command; }))
      return Error::success();
    seen_[command.file].push_back(command);

    std::map<std::vector<const Settings::TargetFlags*>, TargetSet> groups;
    for (const auto [index, target] : llvm::enumerate(project_.targets)) {
      // DPC++ compiles SYCL sources, which are C++ files.
      if (target.compiler == Compiler::Dpcpp && command.language != Language::Cxx && !named) continue;
      std::vector<const Settings::TargetFlags*> matching;
      for (const Settings::TargetFlags& entry : settings.targetFlags) {
        if (entry.pattern.matches(target)) matching.push_back(&entry);
      }
      groups[matching].insert(index);
    }
    for (const auto& [entries, targets] : groups) {
      Unit unit{command, targets, named, added, !entries.empty()};
      for (const Settings::TargetFlags* entry : entries) {
        if (Error error = overlayFlags(unit.command, entry->flags, settings.root, true)) return error;
        llvm::append_range(unit.addedFlags, entry->flags);
      }
      project_.units.push_back(std::move(unit));
    }
    return Error::success();
  }

  const Selection& selection_;
  Project& project_;
  /// Where the selected paths lie, and where they lead.
  Strings paths_;
  Strings realPaths_;
  /// A build that was found and has no CUDA command at all, as displayed, until that has been reported.
  std::string buildWithoutCuda_;
  bool nvccSpelling_ = true;
  std::vector<CompileCommand> commands_;
  llvm::StringMap<std::vector<CompileCommand>> seen_;
  std::optional<IncludeInference> inference_;
};

}  // namespace

Expected<Strings> resolvePaths(const Strings& typed) {
  auto paths = locatePaths(typed);
  if (!paths) return paths;
  for (std::string& path : *paths) path = realPath(path);
  return paths;
}

Expected<Settings> settingsFor(const Strings& typed) {
  auto paths = locatePaths(typed);
  return paths ? findSettings(paths->front()) : paths.takeError();
}

Strings editBoundary(const Settings& settings, const Strings& typed) {
  Strings boundary = {settings.root};
  for (const std::string& path : typed) {
    if (std::string place = placeOf(path); !isWithin(place, settings.root)) boundary.push_back(std::move(place));
  }
  return boundary;
}

Expected<Project> loadProject(const Selection& selection) {
  Project project;
  if (Error error = Loader(selection, project).load()) return error;
  return project;
}

Strings listProjectFiles(const std::string& folder, const Settings& settings) {
  Strings files = listFiles(folder, [&](StringRef inner) {
    const StringRef name = llvm::sys::path::filename(inner);
    return !name.starts_with(".") && !isOneOf(name, {"node_modules", "CMakeFiles"}) && !settings.excludes(inner) &&
           !isFile(joinPath(inner, "CMakeCache.txt")) && !isFile(joinPath(inner, "pyvenv.cfg"));
  });
  llvm::erase_if(files, [&](const std::string& file) { return settings.excludes(file); });
  return files;
}

}  // namespace cuvet
