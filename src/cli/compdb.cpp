#include "cli/subcommand.h"
#include "jobs/compdb/clang_database.h"
#include "project/location.h"
#include "support/files.h"
#include "support/json.h"
#include "support/progress.h"
#include "support/staging.h"

namespace cuvet {
namespace {

struct Options {
  Selection selection;
  std::string output = "compile_commands.json";
  std::string format;
  bool offline = false;
  bool force = false;
};

Expected<std::string> outputPath(const Options& options, const Project& project) {
  if (options.output == "-") return "";
  auto path = pathToWrite(isFolder(options.output) ? options.output + "/compile_commands.json" : options.output,
                          project.settings.root);
  if (!path || options.force || !isFile(*path) || isClangDatabaseOfOurs(*path)) return path;
  return failure("{0} was not written by cuvet; name another file or folder with -o, or replace it with --force",
                 displayPath(*path));
}

Expected<ExitStatus> run(Options& options) {
  if (options.selection.targets.empty()) options.selection.targets = {"clang"};
  auto project = loadProject(options.selection);
  if (!project) return project.takeError();
  if (project->targets.size() != 1 || !project->targets.front().isClangGpu())
    return failure("compdb takes one Clang or HIP target, such as clang@19+cuda@12.4");
  std::string path;
  if (Error error = outputPath(options, *project).moveInto(path)) return error;
  for (const Unanalyzed& entry : project->unreadable) notify(fmt("{0}: {1}", displayPath(entry.file), entry.reason));
  auto entries = clangDatabase(*project, options.offline);
  if (!entries) return entries.takeError();
  const size_t count = entries->size();
  const std::string text = fmt("{0:2}\n", llvm::json::Value(std::move(*entries)));
  if (options.output == "-") {
    llvm::outs() << text;
  } else if (Error error = writeAllOrNone({{path, text}})) {
    return error;
  } else if (options.format == "json") {
    printJson(llvm::json::Object{{"file", jsonText(displayPath(path))}, {"commands", count}});
  } else {
    llvm::outs() << fmt("Wrote {0} to {1}.\n", plural(count, "command"), printable(displayPath(path)));
  }
  return count == project->units.size() && project->unreadable.empty() ? ExitStatus::Clean : ExitStatus::Incomplete;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  addSelectionOptions(app, options->selection);
  addFormatOption(app, options->format);
  app.add_option("-o,--output", options->output, "The file or folder to write, or - for standard output")
      ->capture_default_str();
  app.add_flag("--offline", options->offline, "Use only the toolkits that are installed");
  app.add_flag("--force", options->force, "Replace a file that cuvet did not write");
  return runWithFlags(options, options->selection, run);
}

const Subcommand kCompdb(92, "compdb", "Write a compile database that clangd and clang-tidy accept",
                         "cuvet compdb -p build && clang-tidy -p . src/step.cu", define);

}  // namespace
}  // namespace cuvet
