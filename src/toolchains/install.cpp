#include "toolchains/install.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "facts/libraries.h"
#include "facts/limits.h"
#include "facts/targets.h"
#include "support/distrust.h"
#include "support/files.h"
#include "support/progress.h"
#include "toolchains/header_sets.h"
#include "toolchains/packages.h"
#include "toolchains/probe.h"
#include "toolchains/store.h"
#include "toolchains/wine.h"

namespace cuvet {
namespace {

constexpr const char* kCondaForge = "conda-forge";

/// An installer's success proves nothing: conda has been seen to move a prefix to another release.
Expected<Toolchain> verifyToolkit(const ToolchainRequest& request, const std::string& root, const char* origin) {
  auto toolkit = readToolkit(root);
  if (!toolkit) return failure("the install left no CUDA headers");
  if (!request.matches(*toolkit)) return failure("the install gave the headers of CUDA {0}", toolkit->version.str());
  // A store may be kept in the project, for the cache of a CI service.
  if (!toolkit->compiler.empty() && !isDistrusted(toolkit->compiler)) {
    auto version = askVersion(ToolchainKind::Cuda, toolkit->compiler);
    if (!version) return version.takeError();
    if (*version != request.version) return failure("the install gave nvcc {0}", version->str());
  }
  toolkit->origin = origin;
  return *toolkit;
}

Expected<Toolchain> toolkitFromConda(const ToolchainRequest& request, const std::string& root) {
  if (Error error = installCondaPackages(
          root, {"cuda-version=" + request.version.str(), "cuda-nvcc-impl", "cuda-cudart-dev", "cuda-cccl"})) {
    return error;
  }
  return verifyToolkit(request, root, kCondaForge);
}

Expected<Toolchain> toolkitFromWheels(const ToolchainRequest& request, const std::string& root) {
  if (Error error =
          installCudaWheels(root, request.version.str() + ".*", {"nvcc", "cudart", "cccl"}, WheelContents::Programs))
    return error;
  return verifyToolkit(request, root, "PyPI");
}

Expected<Toolchain> installToolkit(const ToolchainRequest& request, const std::string& root) {
  auto fromConda = toolkitFromConda(request, root);
  if (fromConda) return fromConda;
  const std::string condaProblem = toString(fromConda.takeError());
  removeFolder(root);
  auto fromWheels = toolkitFromWheels(request, root);
  if (fromWheels) return fromWheels;
  return failure("from conda-forge: {0}\nfrom PyPI: {1}", condaProblem, toString(fromWheels.takeError()));
}

Expected<Toolchain> installToolkitForWindows(const ToolchainRequest& request, const std::string& root) {
  if (request.version.major < 13) return failure("NVIDIA's wheels have the Windows front end only from CUDA 13.0 on");
  if (Error error = installCudaWheels(root, request.version.str() + ".*", {"nvcc", "crt", "nvvm", "cudart", "cccl"},
                                      WheelContents::ProgramsForWindows))
    return error;
  auto toolkit = verifyToolkit({ToolchainKind::Cuda, request.version}, root, "PyPI");
  if (!toolkit) return toolkit;
  toolkit->kind = request.kind;
  toolkit->compiler = joinPath(root, "bin/cudafe++.exe");
  if (!isFile(toolkit->compiler)) return failure("the install left no cudafe++.exe");
  if (Error error = findWine().takeError()) notify(toString(std::move(error)));
  return toolkit;
}

Expected<Toolchain> installCompiler(const ToolchainRequest& request, const std::string& root) {
  const llvm::Triple machine(llvm::sys::getProcessTriple());
  const std::string platform = machine.isAArch64() ? "linux-aarch64" : "linux-64";
  const std::string version = request.version.str();
  // Newer glibc and libstdc++ headers break older CUDA releases and Clangs, which would be blamed on the code.
  const std::string sysroot = fmt("sysroot_{0}<=2.28", platform);
  Strings specs = {fmt("gxx_impl_{0}={1}", platform, version), sysroot};
  std::string compiler = fmt("bin/{0}-conda-linux-gnu-g++", machine.getArchName());
  if (request.kind == ToolchainKind::Clang) {
    specs = {"clangxx=" + version, fmt("gxx_impl_{0}={1}", platform, request.version.major < 15 ? 10 : 12), sysroot};
    compiler = "bin/clang++";
  } else if (request.kind == ToolchainKind::Dpcpp) {
    specs = {fmt("dpcpp_impl_{0}={1}", platform, version)};
    compiler = "bin/icpx";
  }
  if (Error error = installCondaPackages(root, specs)) return error;
  Toolchain toolchain{request.kind, {}, root, joinPath(root, compiler), {}, kCondaForge};
  auto answer = askVersion(request.kind, toolchain.compiler);
  if (!answer) return answer.takeError();
  toolchain.version = *answer;
  if (!request.matches(toolchain)) return failure("the install gave {0}", toolchain.name());
  return toolchain;
}

/// A stock Clang compiles for AMD's GPUs, so the headers are all that is needed. `check` reads the same ones.
Expected<Toolchain> installRocm(const ToolchainRequest& request, const std::string& root) {
  const std::vector<const HeaderSet*> sets = pinnedSetsOf({"rocm", request.version});
  if (sets.empty()) {
    return failure("only the headers of ROCm {0} can be fetched; install this release yourself and set ROCM_PATH",
                   describeVersions(libraryVersions("rocm"), knownVersions("hip")));
  }
  if (Error error = fetchHeaderSet(*sets.front())) return error;
  if (Error error = createFolder(root)) return error;
  const std::string include = joinPath(root, "include");
  const std::string headers = "../headers/" + llvm::sys::path::filename(sets.front()->includeFolders().front()).str();
  if (const std::error_code code = llvm::sys::fs::create_link(headers, include))
    return failure("cannot create {0}: {1}", include, code.message());
  return Toolchain{request.kind, request.version.release(), root, "", {include}, "Debian"};
}

Expected<Toolchain> installFresh(const ToolchainRequest& request, const std::string& root) {
  notify(fmt("installing {0} into {1}", request.name(), root));
  removeFolder(root);
  auto* install = installCompiler;
  if (request.kind == ToolchainKind::Cuda) install = installToolkit;
  if (request.kind == ToolchainKind::Hip) install = installRocm;
  if (request.kind == ToolchainKind::CudaForWindows) install = installToolkitForWindows;
  auto toolchain = install(request, root);
  if (!toolchain) removeFolder(root);
  return toolchain;
}

Error addLibraries(Toolchain& toolkit, const Strings& wanted) {
  Strings names;
  Strings condaSpecs = {"cuda-version=" + toolkit.version.str()};
  for (const CudaLibrary& library : cudaLibraries()) {
    if (!llvm::is_contained(wanted, library.name) || llvm::is_contained(toolkit.libraries, library.name)) continue;
    names.emplace_back(library.name);
    condaSpecs.emplace_back(library.condaPackage);
  }
  if (names.empty()) return Error::success();
  notify(fmt("adding the headers of {0} to {1}", joinProse(names), toolkit.name()));
  // Wheels come first because their headers can be had without gigabytes of libraries on disk.
  const std::string home =
      parentPath(parentPath(toolkit.findHeader("cuda_runtime.h").value_or(toolkit.root + "/include/")));
  // Before CUDA 13, cuSOLVER's wheel brings the newest of these two unless they are asked for beside it.
  Strings parts = names;
  if (llvm::is_contained(names, "cusolver")) parts.insert(parts.end(), {"cublas", "cusparse"});
  if (Error fromWheels = installCudaWheels(home, toolkit.version.str() + ".*", parts, WheelContents::Headers)) {
    if (toolkit.origin != kCondaForge) return fromWheels;
    if (Error fromConda = installCondaPackages(toolkit.root, condaSpecs))
      return joinErrors(std::move(fromWheels), std::move(fromConda));
    llvm::consumeError(std::move(fromWheels));
  }
  llvm::append_range(toolkit.libraries, names);
  return writeManifest(toolkit);
}

}  // namespace

Expected<Toolchain> installToolchain(const ToolchainRequest& request, const Strings& libraries) {
  const std::string root = storeFolderFor(request);
  std::optional<Toolchain> toolchain;
  Error error = withFileLock(storeLockFor(root), [&]() -> Error {
    if (!readManifest(root)) {
      auto fresh = installFresh(request, root);
      if (!fresh) return fresh.takeError();
      if (Error unwritten = writeManifest(*fresh)) return unwritten;
    }
    toolchain = readManifest(root);
    if (!toolchain) return failure("its manifest cannot be read back");
    if (request.kind == ToolchainKind::CudaForWindows) {
      if (Error missing = fetchHeaderSet(pinnedSets(HeaderSet::Kind::Windows).front())) return missing;
    } else if (request.kind != ToolchainKind::Cuda) {
      return Error::success();
    }
    return addLibraries(*toolchain, libraries);
  });
  if (error || !toolchain) return failure("cannot install {0}: {1}", request.name(), toString(std::move(error)));
  return *toolchain;
}

}  // namespace cuvet
