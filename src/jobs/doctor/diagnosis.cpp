#include "jobs/doctor/diagnosis.h"

#include "build/command_line.h"
#include "build/database.h"
#include "facts/knowledge.h"
#include "facts/limits.h"
#include "jobs/doctor/anonymity.h"
#include "jobs/doctor/binary.h"
#include "logs/causes.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/probe.h"

namespace cuvet {
namespace {

/// These values hold no text of the machine's, so a user named `nvidia` or `gcc` is not masked in them.
bool isInOurOwnWords(StringRef key) {
  return isOneOf(key, {"host.compiler", "test_kernel", "nvcc.all"}) || startsWithAny(key, {"gpu.", "binary."});
}

class Doctor {
 public:
  explicit Doctor(const DoctorRequest& request) : request_(request), survey_(diagnosis_.survey) {
    survey_ = surveyMachine();
  }

  Expected<Diagnosis> run() {
    // No probe runs without one, and every tool would seem to be missing.
    if (Error error = TemporaryFolder::create().takeError()) return error;
    if (!request_.build.empty()) {
      if (Error error = readBuild()) return error;
    }
    if (!request_.binary.empty()) {
      if (Error error = judgeBinary()) return error;
    } else {
      judgeToolchain();
      const auto version = [&](const char* key) { return Version::parse(StringRef(value(key)).split('+').first); };
      diagnosis_.combination = bestCombination({driver(), gpus(), version("nvcc.version"), version("torch.version"),
                                                version("torch.cuda"), version("python")});
    }
    for (auto& [key, value] : survey_) {
      if (!isInOurOwnWords(key)) value = anonymised(value);
    }
    return diagnosis_;
  }

 private:
  std::string value(const std::string& key) const { return survey_.contains(key) ? survey_.at(key) : ""; }
  std::optional<Version> driver() const {
    return request_.driver ? request_.driver : Version::parse(value("driver.cuda"));
  }

  std::vector<Arch> gpus() const {
    std::vector<Arch> archs;
    for (const std::string list = value("gpu.capabilities"); const StringRef text : splitOn(list, ' '))
      appendUnique(archs, Arch::parse(text).value_or(Arch()));
    return request_.gpu ? std::vector{*request_.gpu} : archs;
  }

  void report(StringRef rule, std::string message, bool isError = true) {
    if (llvm::any_of(diagnosis_.problems, [&](const auto& known) { return known.message == message; })) return;
    diagnosis_.problems.push_back({rule.str(), std::move(message), llvm::cantFail(knowledgeNamed(rule)).help, isError});
  }

  Error readBuild() {
    auto database = readDatabase(absolutePath(request_.build), absolutePath("."));
    if (!database) return database.takeError();
    std::set<std::string> flags;
    for (const CompileCommand& command : database->commands) {
      if (command.language != Language::Cuda || !command.usesNvcc) continue;
      commands_.push_back(command);
      for (const auto& define : command.defines) flags.insert("-D" + define.name);
      for (const auto& option : command.options) flags.insert("--" + option.name);
      flags.insert(command.hostFlags.begin(), command.hostFlags.end());
      for (const Arch arch : command.virtualArchs) flags.insert("sm_" + arch.str());
      if (command.standard != 0) flags.insert(fmt("-std=c++{0}", command.standard));
    }
    survey_["build.flags"] = llvm::join(flags, " ");
    // Only a program that is recognisably a compiler is run on a project's say-so.
    if (!commands_.empty() && isCompilerName(commands_.front().compiler) && isFile(commands_.front().compiler))
      survey_["nvcc.path"] = commands_.front().compiler;
    return Error::success();
  }

  std::string hostCompiler() const {
    std::string host = commands_.empty() ? "" : commands_.front().valueOf("compiler-bindir").value_or("");
    if (isFolder(host)) host = joinPath(host, "gcc");
    return isCompilerName(host) ? host : environment("NVCC_CCBIN").value_or("gcc");
  }

  void judgeToolchain() {
    if (value("nvcc.path").empty()) return report("nvcc-not-found", "there is no working nvcc on PATH");
    auto release = askVersion(ToolchainKind::Cuda, value("nvcc.path"));
    if (!release)
      return report("nvcc-not-found", "there is no working nvcc on PATH: " + anonymised(toString(release.takeError())));
    survey_["nvcc.version"] = release->str();
    const ReleaseLimits& limits = limitsOf(*release);
    const bool isClang = StringRef(hostCompiler()).contains("clang");
    if (const auto host =
            llvm::expectedToOptional(askVersion(isClang ? ToolchainKind::Clang : ToolchainKind::Gcc, hostCompiler()))) {
      survey_["host.compiler"] = fmt("{0} {1}", isClang ? "clang" : "gcc", host->str());
      if (limits.known && !(isClang ? limits.clang : limits.gcc).contains(*host))
        report("unsupported-host-compiler", fmt("CUDA {0} refuses {1}", release->str(), value("host.compiler")));
    }
    if (const auto home = Version::parse(value("cuda_home.version")); home && home != *release) {
      report("nvcc-not-found", fmt("CUDA_HOME is CUDA {0}, but the nvcc that wins is {1}", home->str(), release->str()),
             false);
    }
    if (const auto torch = Version::parse(value("torch.cuda")); torch && torch != *release) {
      report("torch-cuda-mismatch",
             fmt("PyTorch was built for CUDA {0}, and nvcc is {1}", torch->str(), release->str()),
             torch->major != release->major);
    }
    if (const auto supported = driver(); supported && supported->major < release->major) {
      report("driver-too-old",
             fmt("the driver runs CUDA {0} at most, and nvcc is {1}", supported->str(), release->str()));
    }
    for (const Arch gpu : gpus()) {
      if (gpu < limits.archs.front())
        report("unsupported-arch", fmt("CUDA {0} cannot build for this sm_{1} GPU", release->str(), gpu.str()));
    }
    for (const CompileCommand& command : commands_) judgeCommand(command, *release);
    compileKernel();
  }

  void judgeCommand(const CompileCommand& command, Version release) {
    const ReleaseLimits& limits = limitsOf(release);
    std::vector<GpuImage> images;
    for (const Arch arch : command.virtualArchs) {
      if (!limits.accepts(arch))
        report("unsupported-arch", fmt("the build asks for sm_{0}, which CUDA {1} refuses", arch.str(), release.str()));
      // Whether the build keeps its PTX is not recorded, so it gets the benefit of the doubt.
      images.push_back({arch, Version()});
    }
    if (limits.known && command.standard != 0 && !llvm::is_contained(limits.standards, command.standard)) {
      report("unsupported-standard",
             fmt("the build asks for C++{0}, which CUDA {1} refuses", command.standard, release.str()));
    }
    if (images.empty()) return;
    for (const Arch gpu : gpus()) {
      if (const Launch launch = predictLaunch(images, gpu, std::nullopt); !launch.rule.empty())
        report(launch.rule, "the build: " + launch.explanation);
    }
  }

  Expected<ProcessResult> runNvccOnKernel() const {
    auto scratch = TemporaryFolder::create();
    if (!scratch) return scratch.takeError();
    if (Error error = writeAtomically(*scratch / "probe.cu",
                                      "#include <functional>\n__global__ void probe(float* p) { *p = sqrtf(*p); }\n"))
      return error;
    return runProcess(
        {value("nvcc.path"), "-ccbin", hostCompiler(), "-c", *scratch / "probe.cu", "-o", *scratch / "probe.o"}, 120);
  }

  void compileKernel() {
    auto result = runNvccOnKernel();
    if (!result) {
      diagnosis_.problems.push_back({"", "nvcc could not be tried: " + anonymised(toString(result.takeError())),
                                     "make room in the temporary folder, or point TMPDIR at another"});
      return;
    }
    const bool compiled = result->succeeded();
    survey_["test_kernel"] = compiled ? "compiles" : "fails";
    if (compiled) return;
    LogReader reader;
    reader.feed(result->output);
    const Log log = llvm::expectedToOptional(reader.finish()).value_or(Log());
    const std::vector<Cause> causes = findCauses(log, BuildEnvironment::readFrom(log));
    const Cause cause =
        causes.empty() ? Cause{.help = "run nvcc on an empty .cu file to see why", .message = "nvcc gave no reason"}
                       : causes.front();
    if (llvm::none_of(diagnosis_.problems, [&](const auto& known) { return known.rule == cause.rule; })) {
      diagnosis_.problems.push_back(
          {cause.rule, "a tiny kernel does not compile: " + anonymised(cause.message), cause.help});
    }
  }

  Error judgeBinary() {
    auto binary = GpuBinary::read(request_.binary);
    if (!binary) return binary.takeError();
    const std::vector<GpuImage> images = binary->images();
    survey_["binary.images"] = llvm::join(llvm::map_range(images, std::mem_fn(&GpuImage::describe)), ", ");
    if (gpus().empty()) survey_["binary.launch"] = "not judged: there is no GPU here, so name one with --gpu";
    for (const Arch gpu : gpus()) {
      const Launch launch = binary->launchOn(gpu, driver());
      const std::string failing = launch.mayBeMeant ? "runs, but for code that is meant for other GPUs" : "fails";
      survey_["binary.on_sm_" + gpu.str()] = launch.rule.empty() ? "runs: " + launch.explanation : failing;
      if (!launch.rule.empty()) report(launch.rule, launch.explanation, !launch.mayBeMeant);
    }
    return Error::success();
  }

  const DoctorRequest& request_;
  Diagnosis diagnosis_;
  Survey& survey_;
  std::vector<CompileCommand> commands_;
};

}  // namespace

Expected<Diagnosis> diagnose(const DoctorRequest& request) { return Doctor(request).run(); }

}  // namespace cuvet
