#include "build/database.h"

#include <llvm/Support/Path.h>

#include "build/step_reader.h"
#include "support/files.h"

namespace cuvet {
namespace {

std::optional<std::string> databaseIn(const std::string& folder) {
  for (const char* name : {"compile_commands.json", "build.ninja"}) {
    if (std::string path = joinPath(folder, name); isFile(path)) return path;
  }
  return std::nullopt;
}

}  // namespace

Expected<Database> readDatabase(const std::string& path, const std::string& projectRoot) {
  std::optional<std::string> file = isFolder(path) ? findDatabase(path) : path;
  if (isCmakeMakefileFolder(path) && !databaseIn(path)) file = path + "/Makefile";
  if (!file) {
    return failure(
        "{0} has no compile_commands.json or build.ninja; with CMake, configure with "
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        displayPath(path));
  }
  auto steps = readBuildSteps(*file);
  if (!steps) return steps.takeError();
  return StepReader(*file, projectRoot).read(*steps);
}

std::optional<std::string> findDatabase(const std::string& folder) {
  if (auto path = databaseIn(folder)) return path;
  for (const std::string& entry : listFolder(folder)) {
    const std::string name = llvm::sys::path::filename(entry).lower();
    if (!startsWithAny(name, {"build", "_build", "cmake-build", "temp."}) && name != "out") continue;
    if (auto path = databaseIn(entry)) return path;
    // Presets, Visual Studio and setuptools put their folders one or two levels further down.
    for (const std::string& inner : listFolder(entry)) {
      if (auto path = databaseIn(inner)) return path;
    }
    if (auto path = name == "out" ? findDatabase(entry) : std::nullopt) return path;
  }
  return std::nullopt;
}

}  // namespace cuvet
