#include "jobs/doctor/anonymity.h"
#include "jobs/doctor/diagnosis.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/discover.h"
#include "toolchains/probe.h"

namespace cuvet {

Survey surveyMachine() {
  Survey survey;
  const auto ask = [&](const char* key, const Strings& command, const char* pattern) {
    const auto answer = llvm::expectedToOptional(outputOf(command, kProbeSeconds));
    if (const auto value = answer ? firstMatch(*answer, pattern) : std::nullopt) survey[key] = *value;
  };
  const auto query = [](const char* field) {
    return Strings{"nvidia-smi", fmt("--query-gpu={0}", field), "--format=csv,noheader"};
  };
  ask("driver.version", query("driver_version"), R"(^([\d.]+))");
  if (survey.contains("driver.version")) {
    ask("driver.cuda", {"nvidia-smi"}, R"(CUDA (?:UMD )?Version: (\d+\.\d+))");
    ask("gpu.name", query("name"), R"(^([^\n]+))");
    ask("gpu.capabilities", query("compute_cap"), R"(^([\d.\n]*\d))");
    std::ranges::replace(survey["gpu.capabilities"], '\n', ' ');
  }
  ask("glibc", {"getconf", "GNU_LIBC_VERSION"}, R"((\d+\.\d+))");
  ask("cmake", {"cmake", "--version"}, R"((\d+\.\d+\.\d+))");
  ask("python", {"python3", "--version"}, R"((\d+\.\d+))");
  // torch/version.py has both answers, and importing torch takes seconds.
  const Strings torch = {"python3", "-I", "-c",
                         "import importlib.util as u; print(open(u.find_spec('torch').submodule_search_locations[0] + "
                         "'/version.py').read())"};
  ask("torch.version", torch, R"re(__version__ = ['"]([^'"]+))re");
  if (survey.contains("torch.version")) ask("torch.cuda", torch, R"re((?m)^cuda[^=]*= ['"](\d+\.\d+))re");
  for (const char* variable : {"CUDA_HOME", "CONDA_PREFIX", "CUDAHOSTCXX", "NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
                               "NVCC_APPEND_FLAGS", "TORCH_CUDA_ARCH_LIST"}) {
    if (const auto value = environment(variable)) survey[fmt("environment.{0}", variable)] = *value;
  }
  if (const auto nvcc = findProgram("nvcc")) survey["nvcc.path"] = *nvcc;
  Strings toolkits;
  for (const Toolchain& toolkit : discoverToolchains(ToolchainKind::Cuda, {})) {
    if (toolkit.managed || toolkit.compiler.empty()) continue;
    toolkits.push_back(fmt("{0} in {1} ({2})", toolkit.version.str(), anonymised(toolkit.root), toolkit.origin));
    if (toolkit.origin == "CUDA_HOME") survey["cuda_home.version"] = toolkit.version.str();
  }
  if (!toolkits.empty()) survey["nvcc.all"] = llvm::join(toolkits, "; ");
  return survey;
}

}  // namespace cuvet
