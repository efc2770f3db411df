#include "toolchains/header_sets.h"

#include <map>

#include <llvm/Support/FileSystem.h>

#include "facts/embedded_toml.h"
#include "facts/libraries.h"
#include "support/files.h"
#include "toolchains/packages.h"
#include "toolchains/store.h"
#include "toolchains/windows_headers.h"

namespace cuvet {
namespace {

using Kind = HeaderSet::Kind;

constexpr const char* kCondaTriple = "x86_64-conda-linux-gnu";
constexpr const char* kCondaToolkitRoot = "targets/x86_64-linux";

const toml::table& pins() {
  static const toml::table kPins = embeddedToml("knowledge/header-sets.toml");
  return kPins;
}

const toml::table& libraryPins() { return *pins()["libraries"].as_table(); }

std::map<Kind, std::vector<HeaderSet>> readSets() {
  std::map<Kind, std::vector<HeaderSet>> sets;
  const auto add = [&](Kind kind, const std::string& name, const std::string& version) {
    sets[kind].push_back({kind, name, version});
  };
  for (const std::string& version : textsOf(pins(), "toolkits")) add(Kind::Toolkit, "cuda", version);
  for (const std::string& version : textsOf(pins(), "libstdcxx")) add(Kind::Libstdcxx, "libstdc++", version);
  for (const std::string& version : textsOf(pins(), "libcxx")) add(Kind::Libcxx, "libc++", version);
  add(Kind::Glibc, "glibc", textOf(pins(), "glibc"));
  add(Kind::Windows, "windows", windowsHeadersVersion());
  add(Kind::Python, "python", textOf(pins(), "python"));
  for (const Library& library : knownLibraries()) {
    for (const Library::Release& release : library.releases) add(Kind::Part, library.name, release.pin);
  }
  for (const CudaLibrary& library : cudaLibraries()) {
    if (libraryPins().contains(library.name)) add(Kind::Library, library.name, textOf(libraryPins(), library.name));
  }
  return sets;
}

std::string folderOf(const HeaderSet& set) {
  static const std::string kStore = storeFolder();
  return fmt("{0}/headers/{1}-{2}", kStore, set.name, set.version);
}

/// Each of these installs packages under `prefix`, and returns the folder that holds their headers.
Expected<std::string> unpackToolkit(const HeaderSet& set, const std::string& prefix) {
  // Before CUDA 13, the headers in crt/ come only with the compiler.
  Strings parts = {"cudart", "nvtx", "profiler", set.release().major < 13 ? "nvcc" : "crt"};
  const std::string cccl = textOf(*pins()["cccl"].as_table(), set.version);
  if (cccl.empty()) {
    parts.emplace_back("cccl");
  } else if (Error error = unpackCondaPackages(prefix, {"cuda-cccl_linux-64==" + cccl})) {
    return error;
  }
  const std::string root = joinPath(prefix, kCondaToolkitRoot);
  if (Error error = installCudaWheels(root, set.version, parts, WheelContents::Headers)) return error;
  return root + "/include";
}

Expected<std::string> unpackLibrary(const HeaderSet& set, const std::string& prefix) {
  const auto* library = llvm::find_if(cudaLibraries(), [&](const CudaLibrary& one) { return one.name == set.name; });
  if (Error error = unpackCondaPackages(prefix, {fmt("{0}=={1}", library->condaPackage, set.version)})) return error;
  return fmt("{0}/{1}/include", prefix, kCondaToolkitRoot);
}

Expected<std::string> unpackPart(const HeaderSet& set, const std::string& prefix) {
  const Library& library = *findLibrary(set.name);
  const Library::Release& release = *library.find(set.release());
  const std::string folder =
      StringRef(library.folder).contains('{') ? fmt(library.folder.c_str(), set.version) : library.folder;
  const auto download = [&] {
    if (!library.wheel.empty()) return unpackWheelFolder(prefix, library.wheel, set.version, folder);
    if (!library.conda.empty()) return unpackCondaPackages(prefix, {fmt("{0}=={1}", library.conda, set.version)});
    return unpackDebianFolder(prefix, release.debianSuites, release.debianPackages, folder);
  };
  if (Error error = download()) return error;
  return joinPath(prefix, folder);
}

Expected<std::string> unpackPython(const HeaderSet& set, const std::string& prefix) {
  if (Error error = unpackCondaPackages(prefix, {"python==" + set.version})) return error;
  return fmt("{0}/include/python{1}", prefix, set.release().str());
}

Expected<std::string> unpackLibstdcxx(const HeaderSet& set, const std::string& prefix) {
  if (Error error = unpackCondaPackages(prefix, {"libstdcxx-devel_linux-64==" + set.version})) return error;
  // The packages have moved their headers between releases.
  const std::string inGcc = fmt("{0}/lib/gcc/{1}/{2}/include/c++", prefix, kCondaTriple, set.version);
  return isFolder(inGcc) ? inGcc : fmt("{0}/{1}/include/c++/{2}", prefix, kCondaTriple, set.version);
}

Expected<std::string> unpackLibcxx(const HeaderSet& set, const std::string& prefix) {
  const StringRef package = set.release().major < 20 ? "libcxx-devel" : "libcxx-headers";
  if (Error error = unpackCondaPackages(prefix, {fmt("{0}=={1}", package, set.version)})) return error;
  return prefix + "/include/c++/v1";
}

Expected<std::string> unpackGlibc(const HeaderSet& set, const std::string& prefix) {
  const Strings packages = {"sysroot_linux-64==" + set.version, "kernel-headers_linux-64==" + textOf(pins(), "linux")};
  if (Error error = unpackCondaPackages(prefix, packages)) return error;
  return fmt("{0}/{1}/sysroot/usr/include", prefix, kCondaTriple);
}

Expected<std::string> unpack(const HeaderSet& set, const std::string& prefix) {
  switch (set.kind) {
    case Kind::Toolkit:
      return unpackToolkit(set, prefix);
    case Kind::Library:
      return unpackLibrary(set, prefix);
    case Kind::Part:
      return unpackPart(set, prefix);
    case Kind::Python:
      return unpackPython(set, prefix);
    case Kind::Libstdcxx:
      return unpackLibstdcxx(set, prefix);
    case Kind::Libcxx:
      return unpackLibcxx(set, prefix);
    case Kind::Glibc:
      return unpackGlibc(set, prefix);
    case Kind::Windows:
      return makeWindowsHeaders(prefix);
  }
  return failure("{0} is of no known kind", set.name);
}

Error moveIntoStore(const HeaderSet& set, const std::string& prefix) {
  auto headers = unpack(set, prefix);
  if (!headers) return headers.takeError();
  if (const std::error_code code = llvm::sys::fs::rename(*headers, folderOf(set)))
    return failure("cannot move {0}: {1}", *headers, code.message());
  return Error::success();
}

}  // namespace

Version HeaderSet::release() const {
  const Version full = Version::parse(version).value_or(Version());
  return kind == Kind::Libstdcxx || kind == Kind::Libcxx ? Version{full.major} : full.release();
}

bool HeaderSet::isFetched() const { return isFolder(folderOf(*this)); }

Strings HeaderSet::includeFolders() const {
  const std::string folder = folderOf(*this);
  if (kind == Kind::Part) {
    Strings folders;
    for (const std::string& inner : findLibrary(name)->include)
      folders.push_back(inner.empty() ? folder : joinPath(folder, inner));
    return folders;
  }
  if (kind == Kind::Windows) {
    Strings folders;
    for (const StringRef inner : kWindowsHeaderFolders) folders.push_back(joinPath(folder, inner));
    return folders;
  }
  if (kind == Kind::Libstdcxx) return {folder, joinPath(folder, kCondaTriple), joinPath(folder, "backward")};
  if (kind == Kind::Toolkit && release().major >= 13) return {folder, joinPath(folder, "cccl")};
  return {folder};
}

const std::vector<HeaderSet>& pinnedSets(Kind kind) {
  static const std::map<Kind, std::vector<HeaderSet>> kSets = readSets();
  return kSets.at(kind);
}

std::vector<const HeaderSet*> pinnedSetsOf(const LibraryPart& part) {
  const Library* library = findLibrary(part.name);
  const Library::Release* release = library == nullptr ? nullptr : library->find(part.version);
  if (release == nullptr) return {};
  const auto isIt = [&](const HeaderSet& set) { return set.name == part.name && set.version == release->pin; };
  std::vector<const HeaderSet*> sets = {&*llvm::find_if(pinnedSets(Kind::Part), isIt)};
  if (part.name == "torch") sets.push_back(&pinnedSets(Kind::Python).front());
  return sets;
}

Version pinnedLibraryRelease() {
  return Version::parse(textOf(libraryPins(), "toolkit")).value_or(Version()).release();
}

Error fetchHeaderSet(const HeaderSet& set) {
  const std::string prefix = folderOf(set) + ".part";
  if (Error error = createFolder(parentPath(prefix))) return error;
  return withFileLock(storeLockFor(prefix), [&]() -> Error {
    if (set.isFetched()) return Error::success();
    removeFolder(prefix);
    Error error = moveIntoStore(set, prefix);
    removeFolder(prefix);
    return error;
  });
}

}  // namespace cuvet
