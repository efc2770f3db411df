#include "port/port.h"

#include "cli/compile_options.h"
#include "cli/subcommand.h"
#include "port/confirmation.h"
#include "report/formats.h"
#include "report/json.h"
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

void printText(const Porting& porting, const Options& options, SourceFiles& files) {
  const Results& results = porting.results;
  writeFindingsAsText(llvm::outs(), results, files);
  llvm::outs() << fmt("Translated {0} in {1} for {2}; wrote {3} in {4}.\n",
                      plural(porting.translated, options.request.compatHeader ? "name" : "place"),
                      plural(results.files.size(), "file"), printable(results.targets.front().name),
                      plural(porting.written, "file"), printable(options.request.output));
  if (porting.needsNobody()) {
    llvm::outs() << "Nothing needs a person: every file compiles for AMD, and each change keeps the meaning.\n";
  } else if (!results.findings.empty()) {
    llvm::outs() << fmt("For a person: {0} to make it build, and {1} to review.\n",
                        plural(results.count(Severity::Error), "place"), results.count(Severity::Warning));
  }
  if (!results.unanalyzed.empty()) llvm::outs() << "The port is incomplete; see \"Not fully analysed\" above.\n";
  for (const std::string& claim : porting.notShown) llvm::outs() << "Not shown: " << printable(claim) << ".\n";
  for (const std::string& remark : results.remarks) llvm::outs() << "note: " << printable(remark) << "\n";
}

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
    llvm::json::Object document = resultsAsJson(porting->results, files);
    document["translated"] = porting->translated;
    document["written"] = porting->written;
    document["not_shown"] = llvm::json::Array(llvm::map_range(porting->notShown, jsonText));
    printJson(std::move(document));
  } else if (options.format == "concise") {
    Format::all().at(options.format)(llvm::outs(), porting->results, files);
  } else {
    printText(*porting, options, files);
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
  addCompileOptions(app, options->compile);
  return runWithFlags(options, request.selection, run);
}

const Subcommand kPort(70, "port", "Translate CUDA to HIP",
                       "cuvet port src --to hip -o src-hip --confirm -- -Isrc/include", define);

}  // namespace
}  // namespace cuvet
