#include <llvm/Support/FileSystem.h>

#include "build/database.h"
#include "cli/subcommand.h"
#include "facts/targets.h"
#include "project/location.h"
#include "project/scripted_build.h"
#include "support/files.h"
#include "support/json.h"
#include "support/staging.h"

namespace cuvet {
namespace {

constexpr const char* kTemplate = R"(# The toolchains that this project should build with.
targets = [
{0}]

# Where the compile commands are: a build folder, compile_commands.json or verbose build log.
{1}

# Files and folders that are not yours to fix.
exclude = [{2}]

# nvcc flags to add to every command, or to use where there is no build.
# flags = ["-std=c++17", "-arch=sm_80", "-Iinclude"]

# Toolkits and compilers in places where cuvet does not look.
# toolchains = ["/opt/cuda-12.4"]

[rules]
# Rules or families, as `cuvet rule` lists them. An empty `select` is all of them.
select = []
ignore = []

# The flags that your build chooses for particular targets.
# [target."nvcc@13.0.."]
# flags = ["-arch=sm_75"]
)";

std::string tomlString(StringRef text) { return fmt("{0}", jsonText(text)); }

Strings targetsForThisFolder() {
  Project project;
  project.settings.root = absolutePath(".");
  const auto torch = oldestTorchOf(findExtensionScripts({project.settings.root}, project), project.files);
  return torch ? defaultTorchTargets(*torch) : defaultTargets();
}

struct Options {
  Strings targets;
  std::string format;
  bool force = false;
};

Expected<ExitStatus> run(const Options& options) {
  const auto& [targets, format, force] = options;
  auto path = pathToWrite("cuvet.toml", absolutePath("."));
  if (!path) return path.takeError();
  if (llvm::sys::fs::exists(*path) && !force)
    return failure("cuvet.toml exists already; edit it, or replace it with --force");
  if (Error error = expandTargets(targets).takeError()) return error;
  std::string list;
  const Strings chosen = targets.empty() ? targetsForThisFolder() : targets;
  for (const std::string& target : chosen) list += fmt("  {0},\n", tomlString(target));
  const auto database = findDatabase(absolutePath("."));
  Strings vendored;
  for (const char* folder : {"third_party", "thirdparty", "3rdparty", "external", "extern", "vendor"}) {
    if (isFolder(folder)) vendored.push_back(tomlString(folder));
  }
  const std::string build =
      database ? "build = " + tomlString(displayPath(parentPath(*database))) : R"(# build = "build")";
  if (Error error = writeAllOrNone({{*path, fmt(kTemplate, list, build, llvm::join(vendored, ", "))}})) return error;
  if (format == "json") {
    printJson(llvm::json::Object{{"file", "cuvet.toml"}});
  } else {
    llvm::outs() << "Wrote cuvet.toml. Name the targets that you support in it, then run `cuvet check`.\n";
  }
  return ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  addTargetOption(app, options->targets);
  addFormatOption(app, options->format);
  app.add_flag("--force", options->force, "Replace the cuvet.toml that is there");
  return [options](const Strings&) { return run(*options); };
}

const Subcommand kInit(91, "init", "Write a cuvet.toml for this project", "cuvet init --target nvcc@12.0..+gcc",
                       define);

}  // namespace
}  // namespace cuvet
