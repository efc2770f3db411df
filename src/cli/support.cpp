#include "cli/subcommand.h"
#include "jobs/check/support_range.h"
#include "report/support_report.h"

namespace cuvet {
namespace {

struct Options {
  Selection selection;
  RunOptions run;
  std::string format;
};

Expected<ExitStatus> run(const Options& options) {
  auto ranges = findSupportRanges(options.selection, options.run);
  if (!ranges) return ranges.takeError();
  if (options.format == "json") {
    printJson(toJsonDocument(*ranges));
  } else if (options.format == "markdown") {
    writeRangesAsMarkdown(llvm::outs(), *ranges);
  } else {
    writeRanges(llvm::outs(), *ranges);
  }
  const auto isUnknown = [](const SupportRange& range) {
    return (range.newer && range.newer->errors.empty()) || (range.older && range.older->errors.empty());
  };
  return llvm::any_of(*ranges, isUnknown) ? ExitStatus::Incomplete : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  options->selection.isDistrusted = true;
  addSelectionOptions(app, options->selection);
  addFormatOption(app, options->format, {"text", "json", "markdown"});
  addWorkOptions(app, options->run.limits, options->run.useCache);
  app.add_flag_callback(
      "--offline", [options] { options->run.offline = options->selection.offline = true; },
      "Use only the headers that are on this machine");
  app.add_flag("--quick", options->run.quick, "Judge by the facts, as `check --quick` does");
  return runWithFlags(options, options->selection, run);
}

const Subcommand kSupport(15, "support", "Show the widest range of toolchains that the project builds on",
                          "cuvet support -p build --format markdown", define);

}  // namespace
}  // namespace cuvet
