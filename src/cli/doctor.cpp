#include "cli/subcommand.h"
#include "doctor/anonymity.h"
#include "doctor/comparison.h"
#include "doctor/diagnosis.h"
#include "report/json.h"
#include "report/table.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

struct Options {
  DoctorRequest request;
  std::string gpu;
  std::string driver;
  Strings compare;
  std::string format;
};

Expected<ExitStatus> compare(const Options& options) {
  auto differences = compareReports(options.compare[0], options.compare[1]);
  if (!differences) return differences.takeError();
  json::Array entries;
  std::vector<Strings> rows = {
      {"Setting", printable(anonymised(options.compare[0])), printable(anonymised(options.compare[1]))}};
  for (const auto& [key, first, second] : *differences) {
    entries.push_back(json::Object{{"key", jsonText(key)}, {"first", jsonText(first)}, {"second", jsonText(second)}});
    rows.push_back({printable(key), first.empty() ? "-" : printable(first), second.empty() ? "-" : printable(second)});
  }
  if (options.format == "json") {
    printJson(json::Object{{"differences", std::move(entries)}});
  } else if (differences->empty()) {
    llvm::outs() << "Nothing that bears on a CUDA build differs.\n";
  } else {
    writeTable(llvm::outs(), rows);
  }
  return ExitStatus::Clean;
}

void printAsJson(const Diagnosis& diagnosis) {
  json::Object survey;
  for (const auto& [key, value] : diagnosis.survey) survey[key] = jsonText(value);
  json::Array problems;
  for (const auto& [rule, message, help, isError] : diagnosis.problems) {
    problems.push_back(json::Object{{"rule", rule.empty() ? json::Value(nullptr) : json::Value(rule)},
                                    {"severity", isError ? "error" : "warning"},
                                    {"message", jsonText(message)},
                                    {"help", help}});
  }
  printJson(json::Object{{"survey", std::move(survey)}, {"problems", std::move(problems)}});
}

void printAsText(const Diagnosis& diagnosis) {
  std::vector<Strings> rows = {{"This machine", ""}};
  for (const auto& [key, value] : diagnosis.survey) rows.push_back({key, printable(value)});
  if (!diagnosis.survey.contains("gpu.name")) rows.push_back({"gpu", "none, which building does not need"});
  writeTable(llvm::outs(), rows);
  for (const auto& [rule, message, help, isError] : diagnosis.problems) {
    llvm::outs() << "\n"
                 << styled((isError ? "error" : "warning") + (rule.empty() ? "" : fmt("[{0}]", rule)),
                           isError ? Style::Red : Style::Yellow)
                 << ": " << printable(message) << "\n  fix: " << help << "\n";
  }
  if (diagnosis.problems.empty()) llvm::outs() << "\nNo problems found.\n";
}

Expected<ExitStatus> run(Options& options) {
  if (!options.compare.empty()) return compare(options);
  options.request.gpu = Arch::parse(options.gpu);
  options.request.driver = Version::parse(options.driver);
  if (!options.gpu.empty() && !options.request.gpu) return failure("--gpu takes an architecture such as sm_90 or 9.0");
  if (!options.driver.empty() && (!options.request.driver || options.request.driver->major > 99)) {
    return failure("--driver-cuda takes the CUDA version that nvidia-smi prints, such as 13.0");
  }
  auto diagnosis = diagnose(options.request);
  if (!diagnosis) return diagnosis.takeError();
  (options.format == "json" ? printAsJson : printAsText)(*diagnosis);
  return llvm::any_of(diagnosis->problems, [](const auto& problem) { return problem.isError; }) ? ExitStatus::Found
                                                                                                : ExitStatus::Clean;
}

Action define(CLI::App& app) {
  auto options = std::make_shared<Options>();
  app.add_option("BINARY", options->request.binary, "A built program or library, to tell whether it will run");
  app.add_option("-p,--build", options->request.build, "A build whose flags and architectures are judged too");
  app.add_option("--gpu", options->gpu, "Judge for this GPU, such as sm_90, in place of this machine's");
  app.add_option("--driver-cuda", options->driver, "Judge for a driver that supports this CUDA release, such as 13.0");
  app.add_option("--compare", options->compare, "Two JSON reports or two CMakeCache.txt files")->expected(2);
  addFormatOption(app, options->format);
  return [options](const Strings&) { return run(*options); };
}

const Subcommand kDoctor(50, "doctor", "Judge whether this machine can build and run the project",
                         "cuvet doctor build/app --gpu sm_90 --driver-cuda 13.0", define);

}  // namespace
}  // namespace cuvet
