#include "toolchains/packages.h"

#include "facts/embedded_toml.h"
#include "facts/name_lists.h"
#include "support/distrust.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

constexpr unsigned kDownloadSeconds = 3600;

std::vector<CudaLibrary> readLibraries() {
  const toml::table knowledge = embeddedToml("knowledge/toolkit-libraries.toml");
  std::vector<CudaLibrary> libraries;
  for (const toml::table* row : tablesOf(knowledge, "libraries"))
    libraries.push_back({textOf(*row, "name"), textOf(*row, "conda"), textsOf(*row, "headers")});
  return libraries;
}

// Members are nvidia/<part>/<folder>/...; pip has no way to install some of a wheel's files.
constexpr const char* kUnpack = R"(
import os, shutil, sys, zipfile
root, folders, *wheels = sys.argv[1:]
for wheel in map(zipfile.ZipFile, wheels):
    for member in wheel.infolist():
        parts = member.filename.split("/")[2:]
        if len(parts) < 2 or parts[0] not in folders.split() or ".." in parts or parts[-1] in ("", "__init__.py"):
            continue
        path = os.path.join(root, *parts)
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with wheel.open(member) as source, open(path + ".part", "wb") as target:
            shutil.copyfileobj(source, target)
        os.chmod(path + ".part", 0o755 if "bin" in parts else 0o644)
        os.replace(path + ".part", path)
)";

std::optional<std::string> findConda() {
  for (const char* name : {"micromamba", "mamba", "conda"}) {
    if (auto program = findProgram(name)) return program;
  }
  return std::nullopt;
}

/// The Python whose pip installed cuvet may be the only one with a pip, and need not be on PATH.
Error runPython(const Strings& arguments) {
  const std::string beside = joinPath(parentPath(executablePath()), "python3");
  Strings command = {isFile(beside) && !isDistrusted(beside) ? beside : "python3", "-I"};
  llvm::append_range(command, arguments);
  return outputOf(command, kDownloadSeconds).takeError();
}

Error runScript(StringRef name, Strings arguments) {
  arguments.insert(arguments.begin(), {"-c", std::string(embeddedFile(fmt("src/toolchains/{0}", name)))});
  return runPython(arguments);
}

}  // namespace

ArrayRef<CudaLibrary> cudaLibraries() {
  static const std::vector<CudaLibrary> kLibraries = readLibraries();
  return kLibraries;
}

const CudaLibrary* libraryWithHeader(StringRef header) {
  const auto beginsHeader = [&](StringRef prefix) { return header.starts_with_insensitive(prefix); };
  for (const CudaLibrary& library : cudaLibraries()) {
    if (llvm::any_of(library.headerPrefixes, beginsHeader)) return &library;
  }
  return nullptr;
}

const Strings& toolkitLibraryNames() {
  static const Strings kNames = listIn("toolkit-libraries", "linked");
  return kNames;
}

Error installCondaPackages(const std::string& prefix, const Strings& specs) {
  const auto program = findConda();
  if (!program) {
    Strings arguments = {storeFolder(), prefix};
    llvm::append_range(arguments, specs);
    return runScript("conda_packages.py", arguments);
  }
  const char* action = isFolder(prefix + "/conda-meta") ? "install" : "create";
  Strings command = {
      *program, action, "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel=conda-forge"};
  llvm::append_range(command, specs);
  return outputOf(command, kDownloadSeconds).takeError();
}

Error unpackCondaPackages(const std::string& prefix, Strings specs) {
  specs.insert(specs.begin(), "--no-deps");
  return installCondaPackages(prefix, specs);
}

Error unpackWheelFolder(const std::string& prefix, const std::string& package, const std::string& version,
                        const std::string& folder) {
  return runScript("wheel_folder.py", {package, version, folder, prefix});
}

Error unpackDebianFolder(const std::string& prefix, const Strings& suites, const Strings& packages,
                         const std::string& folder) {
  Strings arguments = {folder, prefix, llvm::join(suites, ",")};
  llvm::append_range(arguments, packages);
  return runScript("debian_folder.py", arguments);
}

Error installCudaWheels(const std::string& root, StringRef version, const Strings& parts, WheelContents contents) {
  auto downloads = TemporaryFolder::create();
  if (!downloads) return downloads.takeError();
  const std::string requirement = fmt("cuda-toolkit[{0}]=={1}", llvm::join(parts, ","), version);
  Strings download = {"-m",       "pip", "download", "--quiet", "--only-binary=:all:", "--dest", downloads->path(),
                      requirement};
  if (contents == WheelContents::ProgramsForWindows) download.emplace_back("--platform=win_amd64");
  if (Error error = runPython(download)) return error;
  Strings unpack = {"-c", kUnpack, root, contents == WheelContents::Headers ? "include" : "include bin nvvm"};
  // nvJitLink comes along as a loosely pinned dependency, from another release.
  llvm::copy_if(listFolder(downloads->path()), std::back_inserter(unpack),
                [](StringRef wheel) { return !wheel.contains("nvjitlink"); });
  return runPython(unpack);
}

}  // namespace cuvet
