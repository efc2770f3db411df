#include "toolchains/probe.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

std::optional<Toolchain> toolkitWithHeadersIn(StringRef root, const std::string& folder) {
  const auto header = llvm::expectedToOptional(readBytes(joinPath(folder, "cuda_runtime_api.h")));
  const auto number = firstMatch(header.value_or(""), R"(#\s*define\s+CUDART_VERSION\s+(\d{4,5})\b)");
  // Without crt/, as in the runtime wheel alone, cuda_runtime.h cannot be parsed.
  if (!number || !isFile(joinPath(folder, "crt/host_config.h"))) return std::nullopt;
  const int encoded = std::stoi(*number);
  Toolchain toolkit{ToolchainKind::Cuda, {encoded / 1000, encoded % 1000 / 10}, root.str(), {}, {folder}};
  if (isFolder(folder + "/cccl")) toolkit.includeFolders.push_back(folder + "/cccl");
  return toolkit;
}

}  // namespace

std::optional<Toolchain> readToolkit(StringRef root) {
  const bool isArm = llvm::Triple(llvm::sys::getProcessTriple()).isAArch64();
  const char* const forProcessor = isArm ? "targets/sbsa-linux/include" : "targets/x86_64-linux/include";
  for (const char* folder : {forProcessor, "include"}) {
    auto toolkit = toolkitWithHeadersIn(root, realPath(joinPath(root, folder)));
    if (!toolkit) continue;
    if (const std::string nvcc = joinPath(root, "bin/nvcc"); llvm::sys::fs::can_execute(nvcc)) toolkit->compiler = nvcc;
    return toolkit;
  }
  return std::nullopt;
}

Expected<Toolchain> askNvcc(const std::string& nvcc) {
  // Only a wrapper, or a toolkit that is spread over the system, must be asked.
  const std::string folder = parentPath(realPath(nvcc));
  if (auto toolkit = readToolkit(parentPath(folder)); toolkit && isFile(folder + "/nvcc.profile")) return *toolkit;
  auto plan = runProcess({nvcc, "--dryrun", "-E", "-x", "cu", "/dev/null"}, kProbeSeconds);
  const std::string answer = plan ? plan->output : toString(plan.takeError());
  const auto here = firstMatch(answer, R"(#\$ _HERE_=([^\n]+))");
  if (auto toolkit = here ? readToolkit(parentPath(realPath(*here))) : std::nullopt) return *toolkit;
  // Debian keeps nvcc's parts under /usr/lib and its headers in /usr/include.
  if (auto toolkit = readToolkit(parentPath(parentPath(realPath(nvcc))))) return *toolkit;
  if (here) return failure("the toolkit of {0} has no headers", nvcc);
  return failure("no toolkit was found for {0}: {1}", nvcc, StringRef(answer).trim().take_back(300));
}

Expected<Version> askVersion(ToolchainKind kind, const std::string& compiler) {
  const bool isGcc = kind == ToolchainKind::Gcc;
  auto answer = outputOf(isGcc ? Strings{compiler, "-dumpfullversion", "-dumpversion"} : Strings{compiler, "--version"},
                         kProbeSeconds);
  if (!answer) return answer.takeError();
  const char* pattern = R"((\d+\.\d+\.\d+))";
  if (kind == ToolchainKind::Cuda) pattern = R"(release (\d+\.\d+))";
  if (kind == ToolchainKind::Clang) pattern = R"(clang version (\d+\.\d+\.\d+))";
  const auto version = Version::parse(firstMatch(*answer, pattern).value_or(""));
  if (!version) return failure("{0} did not tell its version", compiler);
  return *version;
}

Expected<Strings> askIncludeFolders(const std::string& compiler) {
  auto answer = outputOf({compiler, "-E", "-v", "-x", "c++", "/dev/null"}, kProbeSeconds);
  if (!answer) return answer.takeError();
  Strings folders;
  for (const StringRef line : splitOn(*answer, '\n')) {
    if (line.starts_with(" /") && isFolder(line.trim())) folders.push_back(realPath(line.trim()));
  }
  return folders;
}

}  // namespace cuvet
