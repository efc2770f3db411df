#include <llvm/Support/Process.h>

#include "cli/subcommand.h"
#include "facts/targets.h"
#include "logs/causes.h"
#include "report/json.h"
#include "report/table.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

struct Options {
  std::string path;
  Strings targets;
  std::string format;
};

json::Value causeToJson(const Cause& cause) {
  const auto orNull = [](const std::string& text) { return text.empty() ? json::Value(nullptr) : jsonText(text); };
  return json::Object{{"rule", orNull(cause.rule)},
                      {"summary", jsonText(cause.summary)},
                      {"help", jsonText(cause.help)},
                      {"affects", orNull(cause.affects)},
                      {"confidence", cause.confidence()},
                      {"message", jsonText(cause.message)},
                      {"log_line", cause.logLine},
                      {"file", orNull(cause.place.file)},
                      {"line", cause.place.line == 0 ? json::Value(nullptr) : json::Value(cause.place.line)}};
}

void printText(const std::vector<Cause>& causes, const BuildEnvironment& environment) {
  llvm::raw_ostream& out = llvm::outs();
  if (causes.empty()) {
    out << "This log shows no failure.\n";
    return;
  }
  const auto title = [](const Cause& cause) {
    return printable(cause.rule.empty() ? cause.summary
                                        : fmt("{0} [{1}, {2}]", cause.summary, cause.rule, cause.confidence()));
  };
  const Cause& cause = causes.front();
  out << styled("cause", Style::Red) << ": " << styled(title(cause), Style::Bold) << "\n"
      << printable(fmt("  log line {0}: {1}", cause.logLine, cause.message.substr(0, 300))) << "\n";
  if (!cause.place.file.empty())
    out << printable(fmt("  at:      {0}:{1}", cause.place.file, cause.place.line)) << "\n";
  if (!cause.affects.empty()) out << "  affects: " << cause.affects << "\n";
  out << "  " << styled("fix:", Style::Green) << "     " << printable(cause.help) << "\n";
  if (causes.size() > 1) out << "\nAlso possible, or further on:\n";
  for (const Cause& other : llvm::drop_begin(causes)) out << fmt("  line {0}: {1}\n", other.logLine, title(other));
  Strings facts;
  for (const auto& [key, value] : environment.facts) facts.push_back(fmt("{0} {1}", key, value));
  if (!facts.empty()) out << "\nRead from the log: " << printable(llvm::join(facts, ", ")) << "\n";
}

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
    json::Object facts;
    for (const auto& [key, value] : environment.facts) facts[key] = value;
    printJson(
        json::Object{{"environment", std::move(facts)}, {"causes", json::Array(llvm::map_range(causes, causeToJson))}});
  } else {
    printText(causes, environment);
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
