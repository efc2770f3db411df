#include "toolchains/toolset.h"

#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include "facts/hip.h"
#include "facts/limits.h"
#include "support/distrust.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/discover.h"
#include "toolchains/header_sets.h"
#include "toolchains/install.h"
#include "toolchains/packages.h"
#include "toolchains/store.h"
#include "toolchains/wine.h"

namespace cuvet {
namespace {

/// One compiler runs another's programs: nvcc its host compiler, and Clang the toolkit's ptxas.
Error checkTrust(const Toolchain& toolchain) {
  const std::string& path = toolchain.compiler.empty() ? toolchain.root : toolchain.compiler;
  if (!isDistrusted(path)) return Error::success();
  return failure("{0} was not run, because it comes from the project's tree", path);
}

}  // namespace

const std::vector<Toolchain>& Toolsets::installed(ToolchainKind kind) {
  const auto [entry, isNew] = installed_.try_emplace(kind);
  if (isNew) entry->second = discoverToolchains(kind, configured_, &problems_[kind]);
  return entry->second;
}

Expected<Toolchain> Toolsets::obtain(const ToolchainRequest& request, llvm::function_ref<bool(const Toolchain&)> suits,
                                     const Strings& libraries) {
  Strings refused;
  for (const Toolchain& toolchain : installed(request.kind)) {
    if (!request.matches(toolchain) || !suits(toolchain)) continue;
    Error error = checkTrust(toolchain);
    if (!error) return toolchain;
    refused.push_back(toString(std::move(error)));
  }
  const std::string name = request.name();
  if (offline_) {
    const std::string wanted = name + (libraries.empty() ? "" : " with " + joinProse(libraries));
    llvm::append_range(refused, problems_[request.kind]);
    if (refused.empty()) return failure("{0} is not installed, and --offline forbids installing it", wanted);
    std::string reasons = llvm::join(refused, "; ");
    std::ranges::replace(reasons, '\n', ' ');
    return failure("no {0} that can be run was found, and --offline forbids installing it: {1}", wanted, reasons);
  }
  if (failedInstalls_.contains(name)) return failure("{0}", failedInstalls_[name]);
  auto toolchain = installToolchain(request, libraries);
  installed_.erase(request.kind);
  if (toolchain) {
    if (Error error = checkTrust(*toolchain)) return error;
    return toolchain;
  }
  failedInstalls_[name] = toString(toolchain.takeError());
  return failure("{0}", failedInstalls_[name]);
}

Expected<Toolchain> Toolsets::toolkitFor(const Target& target, Strings headers) {
  if (!target.cuda) return obtain({ToolchainKind::Hip, target.version}, [](const Toolchain&) { return true; });
  if (!cudaFacts().knows(*target.cuda) && *target.cuda < cudaFacts().releases().back()) {
    const auto& all = installed(ToolchainKind::Cuda);
    const auto own = llvm::find_if(all, [&](const Toolchain& toolkit) { return toolkit.version == target.cuda; });
    if (own == all.end())
      return failure("no package index has CUDA {0}; install it yourself and name it under `toolchains` in cuvet.toml",
                     target.cuda->str());
    return *own;
  }
  // Clang's wrapper header includes it.
  if (target.compiler == Compiler::Clang) headers.emplace_back("curand_mtgp32_kernel.h");
  Strings libraries;
  llvm::erase_if(headers, [&](const std::string& header) {
    const ReleaseSet having = cudaFacts().releasesWithHeader(header);
    return libraryWithHeader(header) == nullptr ||
           (!having.empty() && !having.intersects(cudaFacts().around(*target.cuda)));
  });
  for (const std::string& header : headers) appendUnique(libraries, libraryWithHeader(header)->name);
  if (llvm::is_contained(libraries, "cusolver")) {
    for (const char* needed : {"cublas", "cusparse"}) appendUnique(libraries, needed);
  }
  const auto suits = [&](const Toolchain& toolkit) {
    const bool hasLibraries =
        llvm::all_of(headers, [&](const std::string& header) { return toolkit.findHeader(header).has_value(); });
    return hasLibraries && (toolkit.managed || !target.isNvcc() || !toolkit.compiler.empty());
  };
  auto toolkit =
      obtain({target.isMsvc() ? ToolchainKind::CudaForWindows : ToolchainKind::Cuda, *target.cuda}, suits, libraries);
  if (!toolkit || !target.isNvcc() || !toolkit->compiler.empty()) return toolkit;
  return failure("nvcc {0} has no rootless package{1}", target.cuda->str(),
                 target.cuda->major == 11 ? "; `scripts/install-debian-toolchain cuda` unpacks Debian's" : "");
}

Expected<Toolchain> Toolsets::compilerFor(ToolchainKind kind, Version version) {
  return obtain({kind, version}, [](const Toolchain&) { return true; });
}

Expected<Toolchain> Toolsets::hostFor(const Target& target) {
  const ToolchainKind kind = target.host == Host::Gcc ? ToolchainKind::Gcc : ToolchainKind::Clang;
  auto wanted = compilerFor(kind, target.hostVersion);
  if (wanted || target.hostVersionNamed) return wanted;
  for (const Toolchain& other : installed(kind)) {
    if (!limitsOf(target.version).hostRange(target.host).contains(other.version)) continue;
    llvm::consumeError(wanted.takeError());
    return other;
  }
  return wanted;
}

Expected<Toolset> Toolsets::findHeaders(const Target& target, const Strings& headers) {
  Toolset toolset;
  if (Error error = toolkitFor(target, headers).moveInto(toolset.toolkit)) return error;
  if (target.compiler != Compiler::Clang) return toolset;
  if (Error error = viewForClang(toolset.toolkit).moveInto(toolset.cudaPath)) return error;
  return toolset;
}

bool Toolsets::hasLibcxx(const Toolset& toolset) {
  const auto [entry, isNew] = hasLibcxx_.try_emplace(toolset.hostCompiler);
  if (isNew) {
    const Strings probe = {toolset.hostCompiler, "-stdlib=libc++", "-fsyntax-only",
                           "-includecstddef",    "-xc++",          "/dev/null"};
    entry->second = !llvm::errorToBool(outputOf(probe, 60).takeError());
  }
  return entry->second;
}

Expected<Toolset> Toolsets::findForWindows(const Target& target, const Strings& headers) {
  if (target.version.major < 13)
    return failure("MSVC does not run on this system, and nvcc's Windows front end can be had only from CUDA 13.0 on");
  if (Error error = findWine().takeError()) return error;
  Toolset toolset;
  if (Error error = toolkitFor(target, headers).moveInto(toolset.toolkit)) return error;
  const HeaderSet& standIns = pinnedSets(HeaderSet::Kind::Windows).front();
  if (!standIns.isFetched()) {
    if (offline_)
      return failure("the headers that stand in for Microsoft's are not here, and --offline forbids fetching them");
    if (Error error = fetchHeaderSet(standIns)) return error;
  }
  toolset.compiler = toolset.toolkit.compiler;
  toolset.standInFolders = standIns.includeFolders();
  // cuvet itself is the driver and the preprocessor.
  toolset.identity =
      fmt("{0} {1} {2}", toolset.toolkit.name(), fileStamp(toolset.compiler), fileStamp(executablePath()));
  return toolset;
}

Expected<Toolset> Toolsets::find(const Target& target, const Strings& headers) {
  if (target.isMsvc() && !target.aarch64) return findForWindows(target, headers);
  if (target.windows) return failure("a Windows toolchain does not run on this system");
  if (target.aarch64 && !llvm::Triple(llvm::sys::getProcessTriple()).isAArch64())
    return failure("an aarch64 toolchain does not run on this system");
  Toolset toolset;
  if (Error error = findHeaders(target, headers).moveInto(toolset)) return error;
  Toolchain compiler = toolset.toolkit;
  if (target.isNvcc()) {
    if (Error error = hostFor(target).moveInto(compiler)) return error;
  } else if (target.compiler != Compiler::Hip || compiler.compiler.empty()) {
    const ToolchainKind kind = target.compiler == Compiler::Dpcpp ? ToolchainKind::Dpcpp : ToolchainKind::Clang;
    // Debian's HIP headers come without a compiler. Clang 19 reads all of them up to its own time.
    const Version forHip{std::max(19, clangOfRocm(target.version).major), 0, 0, 1};
    if (Error error = compilerFor(kind, target.compiler == Compiler::Hip ? forHip : target.version).moveInto(compiler))
      return error;
  }
  toolset.hostCompiler = compiler.compiler;
  toolset.compiler = target.isNvcc() ? toolset.toolkit.compiler : compiler.compiler;

  if (!target.isNvcc() && target.hostVersionNamed) {
    auto gcc = compilerFor(ToolchainKind::Gcc, target.hostVersion);
    if (!gcc) return gcc.takeError();
    toolset.gccRoot = gcc->root;
  }
  toolset.identity = fmt("{0} {1} {2} {3}", toolset.toolkit.name(), compiler.name(), fileStamp(toolset.compiler),
                         fileStamp(toolset.hostCompiler));
  return toolset;
}

}  // namespace cuvet
