#include "report/explain_report.h"

#include "report/table.h"
#include "support/json.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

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

}  // namespace

void writeCauses(llvm::raw_ostream& out, const std::vector<Cause>& causes, const BuildEnvironment& environment) {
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
    out << "  at:      " << printable(cause.place.file) << (cause.place.line == 0 ? "" : fmt(":{0}", cause.place.line))
        << "\n";
  if (!cause.affects.empty()) out << "  affects: " << cause.affects << "\n";
  out << "  " << styled("fix:", Style::Green) << "     " << printable(cause.help) << "\n";
  if (causes.size() > 1) out << "\nAlso possible, or further on:\n";
  for (const Cause& other : llvm::drop_begin(causes)) out << fmt("  line {0}: {1}\n", other.logLine, title(other));
  Strings facts;
  for (const auto& [key, value] : environment.facts) facts.push_back(fmt("{0} {1}", key, value));
  if (!facts.empty()) out << "\nRead from the log: " << printable(llvm::join(facts, ", ")) << "\n";
}

json::Object toJsonDocument(const std::vector<Cause>& causes, const BuildEnvironment& environment) {
  json::Object facts;
  for (const auto& [key, value] : environment.facts) facts[key] = value;
  return json::Object{{"environment", std::move(facts)}, {"causes", json::Array(llvm::map_range(causes, causeToJson))}};
}

}  // namespace cuvet
