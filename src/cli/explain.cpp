#include <llvm/Support/Process.h>

#include "cli/subcommand.h"
#include "facts/targets.h"
#include "report/explain_report.h"

namespace cuvet {
namespace {

struct Options {
  std::string path;
  Strings targets;
  std::string format;
};

Expected<ExitStatus> run(const Options& options) {
  if (options.path.empty() && llvm::sys::Process::StandardInIsUserInput())
    return failure("name a log file, pipe one in, or pass - and paste it");
  auto targets = expandTargets(options.targets);
  if (!targets) return targets.takeError();
  if (targets->size() > 1) return failure("explain takes the one target that wrote the log, not {0}", targets->size());
  auto log = readLog(options.path.empty() ? "-" : options.path);
  if (!log) return log.takeError();
  BuildEnvironment environment = BuildEnvironment::readFrom(*log);
  if (!targets->empty()) environment.overrideWith(targets->front());
  const std::vector<Cause> causes = findCauses(*log, environment);
  if (options.format == "json") {
    printJson(toJsonDocument(causes, environment));
  } else {
    writeCauses(llvm::outs(), causes, environment);
  }
  return causes.empty() ? ExitStatus::Clean : ExitStatus::Found;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("LOG", options->path, "A build log, or - for standard input");
  addTargetOption(app, options->targets);
  addFormatOption(app, options->format);
  return [options](const Strings&) { return run(*options); };
}

const Subcommand kExplain(40, "explain", "Tell why a build failed, from its log", "make 2>&1 | cuvet explain", define);

}  // namespace
}  // namespace cuvet
