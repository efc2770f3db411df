#include "report/support_report.h"

#include "report/table.h"
#include "support/files.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;
using Obstacle = SupportRange::Obstacle;

constexpr size_t kListLimit = 3;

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

void writeObstacle(llvm::raw_ostream& out, const Obstacle& obstacle) {
  out << "\n" << styled(printable(obstacle.target), Style::Bold);
  if (obstacle.errors.empty()) out << " is unknown: " << printable(obstacle.unknown) << "\n";
  if (!obstacle.errors.empty()) out << " is blocked by " << plural(obstacle.errors.size(), "error") << ":\n";
  for (const Finding& error : ArrayRef(obstacle.errors).take_front(kListLimit))
    out << fmt("  {0}: {1} [{2}]{3}\n", describeLocation(error.location), printable(error.message), error.rule,
               error.fix ? " (fixable)" : "");
  if (obstacle.errors.size() > kListLimit) out << fmt("  and {0} more\n", obstacle.errors.size() - kListLimit);
}

}  // namespace

void writeRanges(llvm::raw_ostream& out, const std::vector<SupportRange>& ranges) {
  writeTable(out, tableOf(ranges));
  for (const SupportRange& range : ranges) {
    if (range.newer) writeObstacle(out, *range.newer);
    if (range.older) writeObstacle(out, *range.older);
  }
}

void writeRangesAsMarkdown(llvm::raw_ostream& out, const std::vector<SupportRange>& ranges) {
  writeMarkdownTable(out, tableOf(ranges));
}

json::Object toJsonDocument(const std::vector<SupportRange>& ranges) {
  json::Array entries;
  for (const auto& [title, versions, older, newer] : ranges)
    entries.push_back(json::Object{{"title", jsonText(title)},
                                   {"versions", versions},
                                   {"older", obstacleToJson(older)},
                                   {"newer", obstacleToJson(newer)}});
  return json::Object{{"ranges", std::move(entries)}};
}

}  // namespace cuvet
