#include "check/support_range.h"
#include "cli/subcommand.h"
#include "report/formats.h"
#include "report/json.h"
#include "report/table.h"
#include "support/files.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
using Obstacle = SupportRange::Obstacle;

constexpr size_t kListLimit = 3;

struct Options {
  Selection selection;
  RunOptions run;
  std::string format;
};

json::Value obstacleToJson(const std::optional<Obstacle>& obstacle) {
  if (!obstacle) return nullptr;
  const auto describe = [](const Finding& one) -> json::Value {
    return json::Object{{"rule", one.rule},
                        {"file", jsonText(displayPath(one.location.file))},
                        {"line", one.location.line},
                        {"message", jsonText(one.message)}};
  };
  return json::Object{{"target", jsonText(obstacle->target)},
                      {"errors", json::Array(llvm::map_range(obstacle->errors, describe))},
                      {"unknown", jsonText(obstacle->unknown)}};
}

std::vector<Strings> tableOf(const std::vector<SupportRange>& ranges) {
  std::vector<Strings> rows = {{"Toolchain", "No known fault on"}};
  for (const SupportRange& range : ranges) {
    const Strings& versions = range.versions;
    rows.push_back({printable(range.title),
                    versions.empty()
                        ? "none"
                        : printable(versions.front() + (versions.size() > 1 ? " to " + versions.back() : ""))});
  }
  return rows;
}

void printObstacle(const Obstacle& obstacle) {
  llvm::outs() << "\n" << styled(printable(obstacle.target), Style::Bold);
  if (obstacle.errors.empty()) llvm::outs() << " is unknown: " << printable(obstacle.unknown) << "\n";
  if (!obstacle.errors.empty()) llvm::outs() << " is blocked by " << plural(obstacle.errors.size(), "error") << ":\n";
  for (const Finding& error : ArrayRef(obstacle.errors).take_front(kListLimit))
    llvm::outs() << fmt("  {0}: {1} [{2}]{3}\n", describeLocation(error.location), printable(error.message), error.rule,
                        error.fix ? " (fixable)" : "");
  if (obstacle.errors.size() > kListLimit) llvm::outs() << fmt("  and {0} more\n", obstacle.errors.size() - kListLimit);
}

Expected<ExitStatus> run(const Options& options) {
  auto ranges = findSupportRanges(options.selection, options.run);
  if (!ranges) return ranges.takeError();
  if (options.format == "json") {
    json::Array entries;
    for (const auto& [title, versions, older, newer] : *ranges)
      entries.push_back(json::Object{{"title", jsonText(title)},
                                     {"versions", versions},
                                     {"older", obstacleToJson(older)},
                                     {"newer", obstacleToJson(newer)}});
    printJson(json::Object{{"ranges", std::move(entries)}});
  } else if (options.format == "markdown") {
    writeMarkdownTable(llvm::outs(), tableOf(*ranges));
  } else {
    writeTable(llvm::outs(), tableOf(*ranges));
    for (const SupportRange& range : *ranges) {
      if (range.newer) printObstacle(*range.newer);
      if (range.older) printObstacle(*range.older);
    }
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
  app.add_flag("--offline", options->run.offline, "Use only the headers that are on this machine");
  app.add_flag("--quick", options->run.quick, "Judge by the facts, as `check --quick` does");
  return runWithFlags(options, options->selection, run);
}

const Subcommand kSupport(15, "support", "Show the widest range of toolchains that the project builds on",
                          "cuvet support -p build --format markdown", define);

}  // namespace
}  // namespace cuvet
