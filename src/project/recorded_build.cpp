#include "project/recorded_build.h"

#include <llvm/Support/FileSystem.h>

#include "build/database.h"
#include "build/link_reader.h"
#include "project/location.h"

namespace cuvet {
namespace {

class BuildReader {
 public:
  BuildReader(const Selection& selection, SelectedPaths& paths, Project& project)
      : selection_(selection), paths_(paths), project_(project) {}

  Expected<RecordedBuild> read() {
    std::string path = selection_.build.empty() ? project_.settings.build : absolutePath(selection_.build);
    if (!path.empty() && !llvm::sys::fs::exists(path))
      return failure("the build {0} does not exist", displayPath(path));
    const bool searches = path.empty() && selection_.flags.empty();
    for (std::string folder = paths_.places.front();
         searches && path.empty() && isWithin(folder, project_.settings.root); folder = parentPath(folder)) {
      path = findDatabase(folder).value_or("");
    }
    if (path.empty()) return RecordedBuild();
    if (selection_.isDistrusted && isFolder(path)) distrustProjects({path});
    auto database = readDatabase(path, project_.settings.root);
    if (!database) return database.takeError();
    for (CompileCommand& command : database->commands) {
      if (!command.link.empty()) command.setFile(placeOf(command.link));
    }
    // With -p alone the user means the whole build, wherever its sources are.
    if (selection_.paths.empty() && !selection_.build.empty() &&
        llvm::none_of(database->commands, [&](const CompileCommand& one) { return paths_.contain(one); })) {
      paths_.places = paths_.real = {"/"};
      if (selection_.isDistrusted) distrustSourcesOf(*database);
    }
    const auto isSelectedCuda = [&](const CompileCommand& one) { return paths_.contain(one) && one.isCuda(); };
    if (searches && isFolder(paths_.places.front()) && llvm::none_of(database->commands, isSelectedCuda)) {
      setAside(*database);
    } else {
      adopt(std::move(*database));
    }
    return std::move(build_);
  }

 private:
  static void distrustSourcesOf(const Database& database) {
    std::set<std::string> folders;
    for (const CompileCommand& command : database.commands) folders.insert(parentPath(command.file));
    if (!folders.empty()) distrustProjects({folders.begin(), folders.end()});
  }

  /// A build that was only found, and has nothing for these files.
  void setAside(const Database& database) {
    const std::string name = displayPath(database.path);
    project_.assumptions.push_back(fmt("{0} has no CUDA commands for these files, so it was not used", name));
    if (llvm::none_of(database.commands, std::mem_fn(&CompileCommand::isCuda)) && project_.settings.flags.empty())
      build_.withoutCuda = name;
    keepUnreadable(database);
  }

  void keepUnreadable(const Database& database) {
    for (const Unanalyzed& entry : database.unreadable) {
      const std::string real = realPath(entry.file);
      const std::string named = placeOf(entry.file);
      if (entry.file == database.path) {
        project_.leaveOpen(entry.file, entry.reason);
      } else if ((paths_.contain(named, real) || (project_.isWhole && !isFile(real))) &&
                 !excludesEither(project_.settings, named, real)) {
        project_.leaveOpen(real, entry.reason);
      }
    }
  }

  void adopt(Database database) {
    project_.database = database.path;
    if (Error error = readBinaries(database, project_.settings.root).moveInto(project_.binaries))
      project_.assumptions.push_back(fmt("the build's links were not read: {0}", toString(std::move(error))));
    build_.commands = std::move(database.commands);
    const size_t ungenerated = std::erase_if(build_.commands, [&](const CompileCommand& one) {
      return !one.isCuda() && isWithin(one.file, parentPath(database.path)) &&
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
    for (const CompileCommand& command : build_.commands) {
      if (!command.isCuda() || paths_.contain(command)) continue;
      if (isFile(command.file)) {
        elsewhere.insert(command.file);
      } else {
        project_.leaveOpen(command.file, "the build compiles it, but it is not on this machine");
      }
    }
    if (elsewhere.empty()) return;
    project_.assumptions.push_back(fmt("left out {0} of the build outside the project, such as {1}",
                                       plural(elsewhere.size(), "CUDA source"), displayPath(*elsewhere.begin())));
  }

  const Selection& selection_;
  SelectedPaths& paths_;
  Project& project_;
  RecordedBuild build_;
};

}  // namespace

Expected<RecordedBuild> readRecordedBuild(const Selection& selection, SelectedPaths& paths, Project& project) {
  return BuildReader(selection, paths, project).read();
}

}  // namespace cuvet
