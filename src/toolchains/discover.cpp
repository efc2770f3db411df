#include "toolchains/discover.h"

#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "support/files.h"
#include "support/process.h"
#include "toolchains/probe.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

struct Place {
  std::string path;
  std::string origin;
};

void addEntries(std::vector<Place>& places, StringRef folder, StringRef prefix, StringRef origin) {
  for (const std::string& entry : listFolder(folder)) {
    if (llvm::sys::path::filename(entry).starts_with(prefix)) places.push_back({entry, origin.str()});
  }
}

void addVariables(std::vector<Place>& places, std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (const auto value = environment(variable)) places.push_back({absolutePath(*value), variable});
  }
}

std::vector<Place> condaPrefixes() {
  std::vector<Place> places;
  addVariables(places, {"CONDA_PREFIX"});
  const std::string list = joinPath(environment("HOME").value_or("/"), ".conda/environments.txt");
  const std::string prefixes = llvm::expectedToOptional(readText(list)).value_or("");
  for (const StringRef prefix : splitOn(prefixes, '\n')) {
    // conda lists cuvet's installs too, finished or not, whichever store they are in.
    if (!isFile(storeLockFor(prefix.trim()))) places.push_back({prefix.trim().str(), "conda"});
  }
  return places;
}

std::vector<Toolchain> discoverToolkits(ArrayRef<std::string> configured, Strings& problems) {
  std::vector<Toolchain> found;
  const auto add = [&](std::optional<Toolchain> toolkit, const std::string& origin) {
    if (!toolkit || isWithin(realPath(toolkit->root), storeFolder())) return;
    const auto same = [&](const Toolchain& other) { return realPath(other.root) == realPath(toolkit->root); };
    toolkit->origin = origin;
    if (llvm::none_of(found, same)) found.push_back(std::move(*toolkit));
  };
  std::vector<Place> places;
  for (const std::string& path : configured)
    places.push_back({isFile(path) ? parentPath(parentPath(path)) : path, "cuvet.toml"});
  addVariables(places, {"CUDA_HOME", "CUDA_PATH", "CUDAToolkit_ROOT"});
  for (const Place& place : places) add(readToolkit(place.path), place.origin);
  for (const std::string& folder : pathFolders()) {
    const std::string nvcc = joinPath(folder, "nvcc");
    if (!isFile(nvcc)) continue;
    if (auto toolkit = askNvcc(nvcc)) {
      add(*toolkit, "PATH");
    } else {
      appendUnique(problems, toString(toolkit.takeError()));
    }
  }
  places = {};
  if (!environment("CUVET_NO_SYSTEM_SEARCH")) {
    addEntries(places, "/usr/local", "cuda", "system");
    addEntries(places, "/opt", "cuda", "system");
    places.push_back({"/usr", "system"});
    llvm::append_range(places, condaPrefixes());
  }
  for (const Place& place : places) add(readToolkit(place.path), place.origin);
  return found;
}

std::vector<Toolchain> discoverCompilers(ToolchainKind kind, ArrayRef<std::string> configured, Strings& problems) {
  const char* pattern = "icpx";
  if (kind == ToolchainKind::Gcc) pattern = R"((\w+-conda-linux-gnu-)?g\+\+(-\d+)?)";
  if (kind == ToolchainKind::Clang) pattern = R"(clang\+\+(-\d+)?)";
  const RE2 compilerName(pattern);
  std::vector<Place> candidates;
  for (const std::string& path : configured) {
    candidates.push_back({path, "cuvet.toml"});
    addEntries(candidates, joinPath(path, "bin"), "", "cuvet.toml");
  }
  for (const std::string& folder : pathFolders()) addEntries(candidates, folder, "", "PATH");
  for (const Place& prefix : condaPrefixes()) addEntries(candidates, joinPath(prefix.path, "bin"), "", prefix.origin);
  std::vector<Toolchain> found;
  Strings seen;
  for (const auto& [path, origin] : candidates) {
    if (!RE2::FullMatch(llvm::sys::path::filename(path).str(), compilerName)) continue;
    const std::string real = realPath(path);
    if (llvm::is_contained(seen, real) || isWithin(real, storeFolder())) continue;
    auto version = askVersion(kind, path);
    if (!version) {
      appendUnique(problems, toString(version.takeError()));
      continue;
    }
    seen.push_back(real);
    found.push_back({kind, *version, parentPath(parentPath(real)), path, {}, origin});
  }
  return found;
}

std::vector<Toolchain> discoverRocm(ArrayRef<std::string> configured) {
  std::vector<Place> places;
  for (const std::string& path : configured) places.push_back({path, "cuvet.toml"});
  addVariables(places, {"ROCM_PATH", "HIP_PATH"});
  addEntries(places, "/opt", "rocm", "system");
  std::vector<Toolchain> found;
  for (const auto& [root, origin] : places) {
    const std::string header =
        llvm::expectedToOptional(readBytes(joinPath(root, "include/hip/hip_version.h"))).value_or("");
    const auto major = firstMatch(header, R"(HIP_VERSION_MAJOR\s+(\d{1,3}))");
    const auto minor = firstMatch(header, R"(HIP_VERSION_MINOR\s+(\d{1,3}))");
    if (!major || !minor) continue;
    const std::string clang = joinPath(root, "llvm/bin/clang++");
    found.push_back({ToolchainKind::Hip,
                     {std::stoi(*major), std::stoi(*minor)},
                     root,
                     isFile(clang) ? clang : "",
                     {joinPath(root, "include")},
                     origin});
  }
  return found;
}

}  // namespace

std::vector<Toolchain> discoverToolchains(ToolchainKind kind, ArrayRef<std::string> configured, Strings* problems) {
  std::vector<Toolchain> found;
  Strings met;
  if (kind == ToolchainKind::Cuda) {
    found = discoverToolkits(configured, met);
  } else if (kind == ToolchainKind::Hip) {
    found = discoverRocm(configured);
  } else if (kind != ToolchainKind::CudaForWindows) {
    found = discoverCompilers(kind, configured, met);
  }
  if (problems != nullptr) *problems = std::move(met);
  for (Toolchain& toolchain : managedToolchains()) {
    if (toolchain.kind == kind) found.push_back(std::move(toolchain));
  }
  return found;
}

}  // namespace cuvet
