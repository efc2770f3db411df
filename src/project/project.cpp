#include "project/project.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "commands/command_line.h"
#include "commands/database.h"
#include "facts/targets.h"
#include "project/cuda_sources.h"
#include "project/include_inference.h"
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
    std::tie(command.virtualArchs, command.realArchs, command.archKeyword) =
        std::tie(added.virtualArchs, added.realArchs, added.archKeyword);
  }
  llvm::append_range(command.defines, added.defines);
  llvm::append_range(command.includeFolders, added.includeFolders);
  llvm::append_range(command.systemFolders, added.systemFolders);
  llvm::append_range(command.forcedIncludes, added.forcedIncludes);
  llvm::append_range(command.hostFlags, added.hostFlags);
  if (!command.usesNvcc && command.language != Language::Cuda) return Error::success();
  llvm::append_range(command.options, added.options);
  llvm::append_range(command.unknownFlags, added.unknownFlags);
  return Error::success();
}

size_t sharedLength(StringRef a, StringRef b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

class Loader {
 public:
  Loader(const Selection& selection, Project& project) : selection_(selection), project_(project) {}

  Error load() {
    if (Error error = resolvePaths(selection_.paths).moveInto(paths_)) return error;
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
    if (project_.units.empty() && project_.unreadable.empty()) {
      return failure("no source files to check in {0}{1}", displayPath(paths_.front()),
                     project_.database.empty() ? "" : " are listed in " + displayPath(project_.database));
    }
    findUnlistedSources();
    return Error::success();
  }

 private:
  void findUnlistedSources() {
    llvm::StringSet<> known;
    for (const Unit& unit : project_.units) known.insert(unit.command.file);
    for (const Unanalyzed& entry : project_.unreadable) known.insert(realPath(entry.file));
    for (const std::string& path : paths_) {
      for (const std::string& source : findCudaSources(path == "/" ? project_.settings.root : path)) {
        const std::string real = realPath(source);
        if (known.insert(real).second) project_.unlistedSources.push_back(real);
      }
    }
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
    auto database = readDatabase(path, project_.settings.root);
    if (!database) return database.takeError();
    const auto isSelected = [&](StringRef file) {
      return llvm::any_of(paths_, [&](const std::string& chosen) { return isWithin(file, chosen); });
    };
    // With -p alone the user means the whole build, wherever its sources are.
    if (selection_.paths.empty() && !selection_.build.empty() &&
        llvm::none_of(database->commands, [&](const CompileCommand& one) { return isSelected(one.file); }))
      paths_ = {"/"};
    if (searches && isFolder(paths_.front()) && llvm::none_of(database->commands, [&](const CompileCommand& one) {
          return isSelected(one.file) && one.language == Language::Cuda;
        })) {
      project_.assumptions.push_back(
          fmt("{0} has no CUDA commands for these files, so it was not used", displayPath(database->path)));
      return Error::success();
    }
    project_.database = database->path;
    commands_ = std::move(database->commands);
    const size_t ungenerated = std::erase_if(commands_, [&](const CompileCommand& one) {
      return one.language != Language::Cuda && isWithin(one.file, parentPath(database->path)) &&
             parentPath(database->path) != project_.settings.root && !isFile(one.file);
    });
    if (ungenerated > 0)
      project_.assumptions.push_back(
          fmt("left out {0} that the build has yet to generate", plural(ungenerated, "host source")));
    for (Unanalyzed& entry : database->unreadable) {
      entry.targets = TargetSet::below(project_.targets.size());
      if ((isSelected(entry.file) || entry.file == database->path) && !project_.settings.excludes(entry.file))
        project_.unreadable.push_back(entry);
    }
    return Error::success();
  }

  Error addPath(const std::string& path) {
    const bool named = !isFolder(path);
    if (named && !languageOf(path) && !isHeaderFile(path) && !llvm::is_contained(selection_.flags, "-x")) {
      return failure("{0} is not a CUDA or C++ file; to use a build's commands, pass it with -p", displayPath(path));
    }
    bool listed = false;
    for (const CompileCommand& command : commands_) {
      if (!isWithin(command.file, path) || (!named && project_.settings.excludes(command.file))) continue;
      listed = true;
      if (Error error = add(command, named)) return error;
    }
    if (named) return listed ? Error::success() : add(commandForUnlisted(path, path), true);
    for (const std::string& file : project_.database.empty() ? listProjectFiles(path, project_.settings) : Strings()) {
      if (Error error = languageOf(file) ? add(commandForUnlisted(realPath(file), path), false) : Error::success())
        return error;
    }
    return Error::success();
  }

  CompileCommand commandForUnlisted(const std::string& file, const std::string& selected) {
    const Language language = languageOf(file).value_or(Language::Cuda);
    const CompileCommand* nearest = nullptr;
    for (const CompileCommand& other : commands_) {
      if (other.language == language &&
          (nearest == nullptr || sharedLength(other.file, file) > sharedLength(nearest->file, file)))
        nearest = &other;
    }
    if (nearest != nullptr) {
      project_.assumptions.push_back(
          fmt("{0} is not in the build; it gets the flags of {1}", displayPath(file), displayPath(nearest->file)));
      CompileCommand borrowed = *nearest;
      borrowed.file = file;
      return borrowed;
    }
    const bool hasFlags = !selection_.flags.empty() || !project_.settings.flags.empty();
    CompileCommand command{.file = file,
                           .directory = absolutePath("."),
                           .origin = hasFlags ? Origin::Given : Origin::Inferred,
                           .usesNvcc = nvccSpelling_ && (language == Language::Cuda || hasFlags),
                           .language = language};
    if (hasFlags) return command;
    if (!inference_)
      inference_.emplace(
          listProjectFiles(isWithin(selected, project_.settings.root) ? project_.settings.root : selected, {}),
          project_.files);
    command.includeFolders = inference_->foldersFor(file);
    appendUnique(project_.assumptions,
                 "no compile commands were found, so include paths were inferred, with C++17 and sm_80; pass -p BUILD "
                 "or flags after `--` for exact results");
    return command;
  }

  Error add(CompileCommand command, bool named) {
    const Settings& settings = project_.settings;
    Strings added = settings.flags;
    llvm::append_range(added, selection_.flags);
    if (Error error = overlayFlags(command, settings.flags, settings.root, true)) return error;
    if (Error error = overlayFlags(command, selection_.flags, absolutePath("."), nvccSpelling_)) return error;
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
  Strings paths_;
  bool nvccSpelling_ = true;
  std::vector<CompileCommand> commands_;
  llvm::StringMap<std::vector<CompileCommand>> seen_;
  std::optional<IncludeInference> inference_;
};

}  // namespace

Expected<Strings> resolvePaths(const Strings& typed) {
  Strings paths;
  for (const std::string& path : typed.empty() ? Strings{"."} : typed) {
    const std::string local =
        llvm::sys::fs::exists(path) ? absolutePath(path) : resolveLocally(path, absolutePath("."));
    if (!llvm::sys::fs::exists(local)) return failure("{0} does not exist", path);
    paths.push_back(realPath(local));
  }
  return paths;
}

Strings editBoundary(const Settings& settings, const Strings& typed) {
  Strings boundary = {settings.root};
  for (const std::string& path : typed) {
    if (!isWithin(absolutePath(path), settings.root)) boundary.push_back(realPath(path));
  }
  return boundary;
}

Expected<Project> loadProject(const Selection& selection) {
  Project project;
  if (Error error = Loader(selection, project).load()) return error;
  return project;
}

bool isBuildFile(StringRef path) {
  const std::string name = llvm::sys::path::filename(path).lower();
  return isOneOf(name, {"cmakelists.txt", "setup.py", "meson.build", "cmakepresets.json"}) ||
         name.starts_with("makefile") ||
         isOneOf(llvm::sys::path::extension(name), {".cmake", ".mk", ".bzl", ".props", ".vcxproj"});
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
