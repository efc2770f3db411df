#include "jobs/port/port.h"

#include "cli/compile_options.h"
#include "cli/subcommand.h"
#include "jobs/port/confirmation.h"
#include "report/formats.h"
#include "report/port_report.h"
#include "support/files.h"

namespace cuvet {
namespace {

struct Options {
  PortRequest request;
  CompileOptions compile;
  std::string format;
  std::string language;
  bool confirm = false;
};

Expected<ExitStatus> run(const Options& options) {
  auto porting = portToHip(options.request);
  if (!porting) return porting.takeError();
  if (!options.confirm) {
    porting->notShown.insert(porting->notShown.begin(), "that it builds; --confirm compiles it");
  } else if (Error error = confirmPort(options.request, options.compile, *porting)) {
    return error;
  }
  SourceFiles files;
  if (options.format == "json") {
    printJson(toJsonDocument(*porting, files));
  } else if (options.format == "concise") {
    Format::all().at(options.format)(llvm::outs(), porting->results, files);
  } else {
    writePorting(llvm::outs(), *porting, options.request, files);
  }
  return exitStatusFor(porting->results);
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  PortRequest& request = options->request;
  app.add_option("PATH", request.selection.paths, "Files or folders to translate")->required();
  app.add_option("--to", options->language, "The language to translate to")
      ->required()
      ->transform(CLI::IsMember({"hip"}, CLI::ignore_case));
  app.add_option("-o,--output", request.output, "The folder to write")->required();
  addTargetOption(app, request.selection.targets);
  addFormatOption(app, options->format, {"text", "json", "concise"});
  app.add_flag("--compat-header", request.compatHeader,
               "Leave the sources as CUDA, and write one header that maps their names");
  app.add_flag("--force", request.force, "Replace output files that port did not write, or that were edited since");
  app.add_flag("--confirm", options->confirm, "Compile the result for AMD");
  addWorkOptions(app, options->compile.limits, options->compile.useCache);
  addCompileOptions(app, options->compile, request.selection);
  return runWithFlags(options, request.selection, run);
}

const Subcommand kPort(70, "port", "Translate CUDA to HIP",
                       "cuvet port src --to hip -o src-hip --confirm -- -Isrc/include", define);

}  // namespace
}  // namespace cuvet
