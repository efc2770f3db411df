#include "report/doctor_report.h"

#include "jobs/doctor/anonymity.h"
#include "report/table.h"
#include "support/json.h"

namespace cuvet {

namespace json = llvm::json;

json::Object toJsonDocument(const Diagnosis& diagnosis) {
  json::Object survey;
  for (const auto& [key, value] : diagnosis.survey) survey[key] = jsonText(value);
  json::Array problems;
  for (const auto& [rule, message, help, isError] : diagnosis.problems) {
    problems.push_back(json::Object{{"rule", rule.empty() ? json::Value(nullptr) : json::Value(rule)},
                                    {"severity", isError ? "error" : "warning"},
                                    {"message", jsonText(message)},
                                    {"help", help}});
  }
  json::Object document{{"survey", std::move(survey)}, {"problems", std::move(problems)}};
  if (const auto& best = diagnosis.combination) {
    document["combination"] = json::Object{{"python", best->python.str()},
                                           {"torch", best->torch},
                                           {"cuda", best->cuda.str()},
                                           {"gcc", std::to_string(best->gcc)},
                                           {"commands", best->commands()}};
  }
  return document;
}

void writeDiagnosis(llvm::raw_ostream& out, const Diagnosis& diagnosis) {
  std::vector<Strings> rows = {{"This machine", ""}};
  for (const auto& [key, value] : diagnosis.survey) rows.push_back({key, printable(value)});
  if (!diagnosis.survey.contains("gpu.name")) rows.push_back({"gpu", "none, which building does not need"});
  writeTable(out, rows);
  for (const auto& [rule, message, help, isError] : diagnosis.problems) {
    out << "\n"
        << styled((isError ? "error" : "warning") + (rule.empty() ? "" : fmt("[{0}]", rule)),
                  isError ? Style::Red : Style::Yellow)
        << ": " << printable(message) << "\n  fix: " << help << "\n";
  }
  if (diagnosis.problems.empty()) out << "\nNo problems found.\n";
  if (const auto& best = diagnosis.combination) {
    out << fmt(
        "\nThese go together here: Python {0}, PyTorch {1}, CUDA {2}, GCC {3} at most, and a driver for CUDA {4} or "
        "later.\n",
        best->python.str(), best->torch, best->cuda.str(), best->gcc, best->cuda.major);
    for (const std::string& command : best->commands()) out << "  " << command << "\n";
  }
}

void writeDifferences(llvm::raw_ostream& out, const std::vector<Difference>& differences, StringRef firstPath,
                      StringRef secondPath) {
  if (differences.empty()) {
    out << "Nothing that bears on a CUDA build differs.\n";
    return;
  }
  std::vector<Strings> rows = {
      {"Setting", printable(anonymised(firstPath.str())), printable(anonymised(secondPath.str()))}};
  for (const auto& [key, first, second] : differences)
    rows.push_back({printable(key), first.empty() ? "-" : printable(first), second.empty() ? "-" : printable(second)});
  writeTable(out, rows);
}

json::Object toJsonDocument(const std::vector<Difference>& differences) {
  json::Array entries;
  for (const auto& [key, first, second] : differences)
    entries.push_back(json::Object{{"key", jsonText(key)}, {"first", jsonText(first)}, {"second", jsonText(second)}});
  return json::Object{{"differences", std::move(entries)}};
}

}  // namespace cuvet
