#include "cli/subcommand.h"
#include "report/doctor_report.h"

namespace cuvet {
namespace {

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
  if (options.format == "json") {
    printJson(toJsonDocument(*differences));
  } else {
    writeDifferences(llvm::outs(), *differences, options.compare[0], options.compare[1]);
  }
  return ExitStatus::Clean;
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
  if (options.format == "json") {
    printJson(toJsonDocument(*diagnosis));
  } else {
    writeDiagnosis(llvm::outs(), *diagnosis);
  }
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
