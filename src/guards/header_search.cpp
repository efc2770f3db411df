#include "guards/header_search.h"

#include <array>

#include <llvm/Support/Path.h>

#include "facts/libraries.h"
#include "source/include_paths.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Kind = FoundHeader::Kind;

bool isWindowsHeader(StringRef name) {
  return mingwFacts().isPublicHeader(name.lower()) ||
         startsWithAny(name.lower(), {"cuda_d3d", "cudad3d", "vcruntime", "ppl", "atl", "wrl", "directx"});
}

bool isOtherVendorsHeader(StringRef name) {
  return startsWithAny(name, {"hip", "roc", "rccl/", "sycl/", "CL/sycl", "oneapi/", "dpct/"});
}

/// Each part of CCCL: its folder, and a file that every version has.
constexpr std::array<std::pair<const char*, const char*>, 4> kCcclParts = {
    {{"thrust", "version.h"}, {"cub", "util_namespace.cuh"}, {"cuda", "std/type_traits"}, {"nv", "target"}}};

/// Whether it is an include folder of torch, CUTLASS, cuDNN or NCCL, and the source is no part of that.
bool holdsInstalledLibrary(StringRef folder, const CompileCommand& command, SourceFiles& files) {
  folder.consume_back("/torch/csrc/api/include");
  const auto holds = [&](StringRef name) { return files.exists(fmt("{0}/{1}", folder, name)); };
  if (holds("ATen/ATen.h") && holds("c10/core/ScalarType.h")) return !isWithin(command.file, folder);
  if (holds("cutlass/cutlass.h") || holds("cutlass/util/host_tensor.h")) {
    folder.consume_back("/include");
    folder.consume_back("/tools/util");
    return !isWithin(command.file, folder);
  }
  return (holds("cudnn_version.h") || holds("nccl.h")) && !isWithin(command.file, parentPath(parentPath(folder)));
}

/// Whether the folder holds a library that the target supplies, and is not one that many packages share.
bool isOtherCopyOfLibrary(const std::string& folder, const CompileCommand& command, SourceFiles& files) {
  const auto holds = [&](const std::string& name) { return files.exists(folder + "/" + name); };
  if (isWithin(command.file, folder) || holds("cuda_runtime_api.h") || holds("zlib.h")) return false;
  return llvm::any_of(command.libraries, [&](const SuppliedLibrary& supplied) {
    const Library* library = findLibrary(supplied.part.name);
    return library != nullptr && llvm::any_of(library->landmarks, holds);
  });
}

}  // namespace

bool bringsInWindowsH(StringRef name) {
  return name.starts_with("nvtx3/") || isOneOf(name, {"windows.h", "winsock.h", "winsock2.h", "ws2tcpip.h", "objbase.h",
                                                      "rpc.h", "d3d9.h", "d3d11.h", "d3d12.h", "dxgi.h"});
}

bool isSurelyWindowsHeader(const HeaderName& header) {
  const std::string name = StringRef(header.name).lower();
  return isOneOf(name, {"windows.h", "winsock2.h", "tchar.h", "conio.h", "crtdbg.h", "intrin.h", "sdkddkver.h"}) ||
         (header.angled && isOneOf(name, {"io.h", "direct.h", "process.h"}));
}

HeaderSearch::HeaderSearch(const CompileCommand& command, const MachineHeaders& machine, SourceFiles& files)
    : command_(command), machine_(machine), files_(files) {
  for (const SuppliedLibrary& library : command.libraries) {
    llvm::copy_if(library.folders, std::back_inserter(libraryFolders), isFolder);
  }
  const auto sort = [&](const std::string& folder, bool external) {
    if (llvm::is_contained(machine.systemFolders, folder)) return;
    if (folder.ends_with("/cccl") && files.exists(folder + "/../cuda_runtime_api.h")) return;
    if (isOtherCopyOfLibrary(folder, command, files)) return;
    // A conda prefix or /usr/local holds a toolkit among other things, and Python and its packages are never the
    // project's.
    external |= files.exists(folder + "/cuda_runtime_api.h") || files.exists(folder + "/hip/hip_version.h") ||
                (files.exists(folder + "/Python.h") && files.exists(folder + "/pyport.h")) ||
                containsAny(folder, {"/site-packages/", "/dist-packages/"}) || isWithin(folder, "/usr/include") ||
                holdsInstalledLibrary(folder, command, files);
    if (external) {
      externalFolders.push_back(folder);
    } else {
      projectFolders.push_back(folder);
    }
  };
  for (const std::string& folder : command.includeFolders) sort(folder, false);
  for (const std::string& folder : command.systemFolders) sort(folder, true);
  for (const auto& [library, landmark] : kCcclParts) {
    const auto holdsCopy = [&](StringRef folder) {
      return files.exists(fmt("{0}/{1}/{2}", folder, library, landmark));
    };
    if (llvm::any_of(projectFolders, holdsCopy)) copiedLibraries.emplace_back(library);
  }
}

std::optional<FoundHeader> HeaderSearch::findExactly(const HeaderName& header, StringRef includer, bool next) const {
  const auto accepts = [&](const std::string& path) {
    return files_.exists(path) && !(next && realPath(path) == realPath(includer));
  };
  const auto within = [&](ArrayRef<std::string> folders) {
    return searchFolders(header.name, folders, accepts).value_or("");
  };
  std::string path = header.angled || includer.empty() ? "" : within(parentPath(includer));
  if (path.empty()) path = within(projectFolders);
  const bool isCopied = llvm::is_contained(copiedLibraries, StringRef(header.name).split('/').first);
  if (!path.empty()) return FoundHeader{isCopied ? Kind::External : Kind::Project, path, header.name};
  if (path = within(libraryFolders); !path.empty()) return FoundHeader{Kind::External, path, header.name};
  // Another copy of such a library must not make up for a header that this version lacks.
  for (const StringRef library : {"torch", "rocm"}) {
    if (command_.hasLibrary(library) && findLibrary(library)->ownsHeader(header.name)) return std::nullopt;
  }
  if (cudaFacts().hasHeader(header.name))
    return FoundHeader{Kind::Toolkit, within(machine_.toolkitFolders), header.name};
  if (libstdcxxFacts().isPublicHeader(header.name))
    return FoundHeader{Kind::Standard, within(machine_.systemFolders), header.name};
  if (machine_.isWindows && isWindowsHeader(header.name)) {
    const std::string name = StringRef(header.name).lower();
    return FoundHeader{Kind::Windows, searchFolders(name, machine_.systemFolders, accepts).value_or(""), name};
  }
  // Clang has an intrin.h, which does not compile outside Windows.
  if (header.name == "intrin.h") return FoundHeader{Kind::Windows, "", header.name};
  for (const Strings* folders : {&machine_.toolkitFolders, &externalFolders, &machine_.systemFolders}) {
    if (path = within(*folders); !path.empty()) return FoundHeader{Kind::External, path, header.name};
  }
  return std::nullopt;
}

FoundHeader HeaderSearch::find(const HeaderName& header, StringRef includer, bool next) const {
  if (auto found = findExactly(header, includer, next)) return *found;
  const std::string slashed = llvm::sys::path::convert_to_slash(header.name, llvm::sys::path::Style::windows);
  if (auto found = slashed != header.name ? findExactly({slashed, header.angled}, includer, next) : std::nullopt)
    return *found;
  Strings folders = projectFolders;
  if (!includer.empty() && !header.angled) folders.insert(folders.begin(), parentPath(includer));
  for (const std::string& folder : folders) {
    const auto path = findIgnoringCase(folder + "/" + slashed);
    if (path && files_.exists(*path) && !next)
      return {Kind::Project, *path, StringRef(*path).take_back(slashed.size()).str()};
  }
  if (isWindowsHeader(slashed)) return {Kind::Windows, "", StringRef(slashed).lower()};
  return {isOtherVendorsHeader(slashed) ? Kind::OtherVendor : Kind::Missing, "", header.name};
}

}  // namespace cuvet
