#include "cli/subcommand.h"
#include "report/api_report.h"

namespace cuvet {
namespace {

struct Options {
  std::string name;
  std::string format;
};

ExitStatus run(const Options& options) {
  const ApiEntry entry = lookUpApi(options.name);
  if (options.format == "json") {
    printJson(toJsonDocument(entry));
  } else {
    writeApiEntry(llvm::outs(), entry);
  }
  return entry.releases.empty() ? ExitStatus::Found : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("NAME", options->name, "A function, type, member, macro or header")->required();
  addFormatOption(app, options->format);
  return [options](const Strings&) { return run(*options); };
}

const Subcommand kApi(80, "api", "Show which CUDA releases and GPUs have a name", "cuvet api cub::Sum", define);

}  // namespace
}  // namespace cuvet
