#include "project/project.h"

#include <llvm/Support/Path.h>

#include "build/command_line.h"
#include "facts/libraries.h"
#include "facts/targets.h"
#include "project/cuda_sources.h"
#include "project/git.h"
#include "project/include_inference.h"
#include "project/libraries.h"
#include "project/location.h"
#include "project/native_code.h"
#include "project/recorded_build.h"
#include "project/scripted_build.h"
#include "project/units.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Origin = CompileCommand::Origin;

size_t sharedLength(StringRef a, StringRef b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

const CompileCommand* nearestCommand(ArrayRef<CompileCommand> commands, const std::string& file,
                                     std::optional<Language> language) {
  const CompileCommand* nearest = nullptr;
  for (const CompileCommand& other : commands) {
    if (language && other.language != language) continue;
    if (nearest == nullptr || sharedLength(other.namedPath(), file) > sharedLength(nearest->namedPath(), file))
      nearest = &other;
  }
  return nearest;
}

class Loader {
 public:
  Loader(const Selection& selection, Project& project) : selection_(selection), project_(project) {}

  Error load() {
    if (Error error = SelectedPaths::locate(selection_.paths).moveInto(paths_)) return error;
    if (selection_.isDistrusted) distrustProjects(paths_.places);
    if (Error error = findSettings(paths_.places.front()).moveInto(project_.settings)) return error;
    const Settings& settings = project_.settings;
    project_.boundary = editBoundary(settings, selection_.paths);
    project_.isWhole = isWithin(settings.root, paths_.places.front());
    project_.overridesTargets = !selection_.targets.empty() && !settings.targets.empty();
    if (Error error = chooseTargets(defaultTargets())) return error;
    if (Error error = selection_.configures ? configureBuild() : readBuild()) return error;
    if (Error error = readScripts()) return error;
    for (const std::string& path : paths_.places) {
      if (Error error = addPath(path)) return error;
    }
    if (Error error = supplyTorchToGuessedCommands()) return error;
    if (Error error = chooseHipIfWrittenInIt()) return error;
    if (Error error = makeUnits(chosen_, selection_, project_)) return error;
    findUnlistedSources();
    for (Unanalyzed& entry : project_.unreadable) {
      if (entry.targets.empty()) entry.targets = TargetSet::below(project_.targets.size());
    }
    if (project_.units.empty() && project_.unreadable.empty() && project_.scriptFailures.empty()) {
      return failure("no source files to check in {0}{1}", displayPath(paths_.places.front()),
                     project_.database.empty() ? "" : " are listed in " + displayPath(project_.database));
    }
    return Error::success();
  }

 private:
  Error chooseTargets(const Strings& defaults) {
    const Strings& chosen = selection_.targets.empty() ? project_.settings.targets : selection_.targets;
    return expandTargets(chosen.empty() ? defaults : chosen, project_.settings.libraries).moveInto(project_.targets);
  }

  bool hasFlags() const { return !selection_.flags.empty() || !project_.settings.flags.empty(); }

  /// A target that names no torch gets the one that suits its CUDA release.
  void supplyTorch() {
    Strings versions;
    for (Target& target : project_.targets) {
      if (!target.cuda || target.compiler == Compiler::Dpcpp || target.library("torch") != nullptr) continue;
      target.libraries.push_back({"torch", libraryVersionFor("torch", *target.cuda)});
      appendUnique(versions, target.libraries.back().version.str());
    }
    if (versions.empty()) return;
    project_.assumptions.push_back(
        fmt("targets that name no torch got the newest for their CUDA release ({0}); add +torch@VERSION to choose",
            joinProse(versions)));
  }

  Error supplyTorchToGuessedCommands() {
    size_t guessed = 0;
    size_t withTorch = 0;
    for (const ChosenCommand& chosen : chosen_) {
      if (chosen.command.origin != Origin::Inferred) continue;
      const bool usesTorch = needsTorch(chosen.command, project_.files);
      guessed += static_cast<size_t>(usesTorch || chosen.command.isCuda());
      withTorch += static_cast<size_t>(usesTorch);
    }
    if (withTorch == 0) return Error::success();
    if (2 * withTorch > guessed && project_.script.empty()) {
      if (Error error = chooseTargets(defaultTorchTargets({}))) return error;
    }
    supplyTorch();
    return Error::success();
  }

  Error chooseHipIfWrittenInIt() {
    if (!selection_.targets.empty() || !project_.settings.targets.empty() || !scripted_.configurations.empty())
      return Error::success();
    ptrdiff_t lead = 0;
    for (const ChosenCommand& chosen : chosen_)
      lead += isHipAlone(chosen.command, project_.files) ? 1 : -static_cast<int>(chosen.command.isCuda());
    return lead > 0 ? chooseTargets(defaultHipTargets()) : Error::success();
  }

  Error readBuild() { return readRecordedBuild(selection_, paths_, project_).moveInto(build_); }

  Error configureBuild() {
    if (!selection_.build.empty()) return failure("--configure makes a build of its own, so it cannot go with -p");
    const auto hasScript = [](const std::string& folder) {
      return isFile(folder + "/CMakeLists.txt") || isFile(folder + "/meson.build");
    };
    std::string top = project_.settings.root;
    for (std::string folder = paths_.places.front(); !folder.empty() && isWithin(folder, project_.settings.root);
         folder = parentPath(folder)) {
      if (hasScript(folder)) top = folder;
    }
    return configure(top, selection_, project_).moveInto(scripted_);
  }

  /// A library that only has bindings for torch is not an extension.
  bool speakForMostSources(ArrayRef<std::string> scripts) const {
    ptrdiff_t lead = 0;
    for (const std::string& path : paths_.places) {
      for (const std::string& source : isFolder(path) ? findCudaSources(path) : Strings{path})
        lead += llvm::any_of(scripts, [&](StringRef script) { return isWithin(source, parentPath(script)); }) ? 1 : -1;
    }
    return lead >= 0;
  }

  Error readScripts() {
    if (selection_.configures || !project_.database.empty() || !selection_.flags.empty()) return Error::success();
    const Strings scripts = findExtensionScripts(paths_.places, project_);
    if (const auto oldest = oldestTorchOf(scripts, project_.files)) {
      if (Error error = chooseTargets(speakForMostSources(scripts) ? defaultTorchTargets(*oldest) : defaultTargets()))
        return error;
      supplyTorch();
    }
    scripted_ = readExtensionScripts(scripts, project_);
    if (!scripted_.configurations.empty()) build_.withoutCuda.clear();
    return Error::success();
  }

  /// Adds the scripts' commands for the sources within `path`, and says whether there are any.
  bool addScriptedCommands(const std::string& path, bool named) {
    const size_t before = chosen_.size();
    for (const auto& [targets, commands] : scripted_.configurations) {
      for (const CompileCommand& command : commands) {
        if (isWanted(command, path, named)) add(command, named, targets);
      }
    }
    return chosen_.size() > before;
  }

  bool isWanted(const CompileCommand& command, const std::string& path, bool named) const {
    const bool isThere = isWithin(command.namedPath(), path) || isWithin(command.file, realPath(path));
    return isThere && (named || !excludesEither(project_.settings, command.namedPath(), command.file));
  }

  /// The targets for which the flags of a file that no script compiles must be guessed; nothing for all of them.
  std::optional<TargetSet> targetsLeftFor(const std::string& file) const {
    const bool isSpokenFor = llvm::any_of(scripted_.folders, [&](StringRef folder) { return isWithin(file, folder); });
    return isSpokenFor ? std::optional(scripted_.unconfigured) : std::nullopt;
  }

  /// A file that the user names and no script compiles gets each configuration's flags for its nearest neighbour.
  bool borrowScriptedCommands(const std::string& file) {
    bool hasBorrowed = false;
    for (const auto& [targets, commands] : scripted_.configurations) {
      const CompileCommand* nearest = nearestCommand(commands, file, languageOf(file).value_or(Language::Cuda));
      if (nearest == nullptr || !isWithin(file, parentPath(project_.script))) continue;
      add(borrow(*nearest, file), true, targets);
      hasBorrowed = true;
    }
    return hasBorrowed;
  }

  CompileCommand borrow(CompileCommand command, const std::string& file) {
    appendUnique(project_.assumptions, fmt("{0} is not in the build; it gets the flags of {1}", displayPath(file),
                                           displayPath(command.file)));
    command.setFile(file);
    return command;
  }

  void findUnlistedSources() {
    llvm::StringSet<> known;
    for (const Unit& unit : project_.units) known.insert(unit.command.file);
    for (const Unanalyzed& entry : project_.unreadable) known.insert(realPath(entry.file));
    // Its log or database then hides them, or it was configured without them.
    const bool buildLacksCuda =
        !project_.database.empty() && llvm::none_of(build_.commands, std::mem_fn(&CompileCommand::isCuda));
    for (const std::string& path : paths_.places) {
      const std::string& folder = path == "/" ? project_.settings.root : path;
      for (const std::string& source : findCudaSources(folder)) {
        const std::string real = realPath(source);
        if (!known.insert(real).second) continue;
        const bool isHidden = StringRef(source).drop_front(folder.size()).contains("/.");
        if (buildLacksCuda && !isHidden && !excludesEither(project_.settings, source, real)) {
          project_.leaveOpen(real, fmt("{0} has no command for any CUDA source", displayPath(project_.database)));
        } else {
          project_.unlistedSources.push_back(real);
        }
      }
    }
  }

  Error addPath(const std::string& path) {
    const bool named = !isFolder(path);
    if (named && !languageOf(path) && !isHeaderFile(path) && !llvm::is_contained(selection_.flags, "-x")) {
      return failure("{0} is not a CUDA or C++ file; to use a build's commands, pass it with -p", displayPath(path));
    }
    bool listed = addScriptedCommands(path, named);
    for (const CompileCommand& command : build_.commands) {
      if (!isWanted(command, path, named)) continue;
      listed = true;
      add(command, named);
    }
    if (named && !listed && !borrowScriptedCommands(path)) {
      add(commandForUnlisted(path, path), true);
    } else if (named && !scripted_.unconfigured.empty()) {
      add(commandForUnlisted(path, path), true, scripted_.unconfigured);
    }
    if (named || !project_.database.empty()) return Error::success();
    for (const std::string& file : filesToCheckIn(path)) {
      const std::optional<TargetSet> targets = targetsLeftFor(file);
      if (targets && targets->empty()) continue;
      if (languageOf(file) == Language::Cuda && !build_.withoutCuda.empty()) {
        const std::string build = std::exchange(build_.withoutCuda, "");
        project_.leaveOpen(absolutePath(build),
                           "it has no command for any CUDA source, so their flags were guessed; name a "
                           "build that has them with -p, or give flags after `--` or in cuvet.toml");
      }
      add(commandForUnlisted(file, path), false, targets);
    }
    return Error::success();
  }

  /// Its sources or, if it has none, its CUDA headers.
  Strings filesToCheckIn(const std::string& folder) {
    const Strings ignored = ignoredFolders(folder);
    const std::string realFolder = realPath(folder);
    Strings sources;
    Strings headers;
    for (const std::string& file : listProjectFiles(folder, project_.settings)) {
      const std::string real = realFolder + file.substr(folder.size());
      if (llvm::any_of(ignored, [&](StringRef one) { return isWithin(real, one); })) continue;
      if (languageOf(file)) {
        sources.push_back(file);
      } else if (isHeaderFile(file)) {
        headers.push_back(file);
      }
    }
    if (const Strings fragments = takeFragments(sources, headers); !fragments.empty())
      project_.assumptions.push_back(fmt("took {0} that a header includes, such as {1}, for a part of that header",
                                         plural(fragments.size(), "CUDA source"), displayPath(fragments.front())));
    if (!sources.empty()) return sources;
    llvm::erase_if(headers, [&](const std::string& file) { return !isCudaHeader(file, project_.files); });
    if (!headers.empty())
      project_.assumptions.push_back(
          fmt("{0} has no sources, so each of its CUDA headers was checked alone", displayPath(folder)));
    return headers;
  }

  CompileCommand commandForUnlisted(const std::string& file, const std::string& selected) {
    // Bazel's rules want a name such as kernel.cu.cc, and give it to nvcc.
    const bool isCudaByStem = !hasFlags() && build_.commands.empty() && llvm::sys::path::stem(file).ends_with(".cu");
    const Language language = isCudaByStem ? Language::Cuda : languageOf(file).value_or(Language::Cuda);
    if (const CompileCommand* nearest = nearestCommand(build_.commands, file, language)) return borrow(*nearest, file);
    CompileCommand command{
        .directory = absolutePath("."),
        .origin = hasFlags() ? Origin::Given : Origin::Inferred,
        .usesNvcc = takesNvccFlags(selection_, project_.targets) && (language == Language::Cuda || hasFlags()),
        .language = language};
    command.setFile(file);
    if (const CompileCommand* other = nearestCommand(build_.commands, file, std::nullopt)) {
      project_.assumptions.push_back(
          fmt("{0} is not in the build, nor is any file of its language; it gets the macros and include paths of {1}",
              displayPath(file), displayPath(other->file)));
      command.defines = other->defines;
      command.includeFolders = other->includeFolders;
      command.systemFolders = other->systemFolders;
      command.standard = other->standard;
    } else if (!hasFlags() && !project_.database.empty()) {
      appendUnique(project_.assumptions,
                   fmt("{0} has no compile commands, so include paths were inferred, with C++17 and sm_80",
                       displayPath(project_.database)));
    } else if (!hasFlags()) {
      appendUnique(project_.assumptions,
                   "no compile commands were found, so include paths were inferred, with C++17 and sm_80; pass -p "
                   "BUILD, --configure or flags after `--` for exact results");
    }
    if (hasFlags()) return command;
    if (!inference_)
      inference_.emplace(
          listProjectFiles(isWithin(selected, project_.settings.root) ? project_.settings.root : selected, {}),
          project_.files);
    for (const std::string& folder : inference_->foldersFor(file)) appendUnique(command.includeFolders, folder);
    return command;
  }

  void add(CompileCommand command, bool named, std::optional<TargetSet> targets = std::nullopt) {
    chosen_.push_back({std::move(command), named, std::move(targets)});
  }

  const Selection& selection_;
  Project& project_;
  SelectedPaths paths_;
  RecordedBuild build_;
  ScriptedBuild scripted_;
  std::vector<ChosenCommand> chosen_;
  std::optional<IncludeInference> inference_;
};

}  // namespace

Expected<Strings> resolvePaths(const Strings& typed) {
  auto paths = SelectedPaths::locate(typed);
  if (!paths) return paths.takeError();
  return std::move(paths->real);
}

Expected<Settings> settingsFor(const Strings& typed) {
  auto paths = SelectedPaths::locate(typed);
  return paths ? findSettings(paths->places.front()) : paths.takeError();
}

Strings editBoundary(const Settings& settings, const Strings& typed) {
  Strings boundary = {settings.root};
  for (const std::string& path : typed) {
    if (std::string place = placeOf(path); !isWithin(place, settings.root)) boundary.push_back(std::move(place));
  }
  return boundary;
}

Expected<Project> loadProject(const Selection& selection, SourceFiles files) {
  Project project{.files = std::move(files)};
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
