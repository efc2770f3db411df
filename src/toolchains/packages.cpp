#include "toolchains/packages.h"

#include "facts/embedded_toml.h"
#include "facts/name_lists.h"
#include "support/files.h"
#include "support/process.h"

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

std::optional<std::string> findConda() {
  for (const char* name : {"micromamba", "mamba", "conda"}) {
    if (auto program = findProgram(name)) return program;
  }
  return std::nullopt;
}

Error installCondaPackages(const std::string& prefix, const Strings& specs) {
  const auto program = findConda();
  if (!program) return failure("none of micromamba, mamba and conda is on PATH");
  const char* action = isFolder(prefix + "/conda-meta") ? "install" : "create";
  Strings command = {
      *program, action, "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel=conda-forge"};
  llvm::append_range(command, specs);
  return outputOf(command, kDownloadSeconds).takeError();
}

Error unpackCondaPackages(const std::string& prefix, Strings specs) {
  specs.emplace_back("--no-deps");
  return installCondaPackages(prefix, specs);
}

Error unpackWheelFolder(const std::string& prefix, const std::string& package, const std::string& version,
                        const std::string& folder) {
  const std::string script(embeddedFile("src/toolchains/wheel_folder.py"));
  return outputOf({"python3", "-I", "-c", script, package, version, folder, prefix}, kDownloadSeconds).takeError();
}

Error unpackDebianFolder(const std::string& prefix, const Strings& suites, const Strings& packages,
                         const std::string& folder) {
  const std::string script(embeddedFile("src/toolchains/debian_folder.py"));
  Strings command = {"python3", "-I", "-c", script, folder, prefix, llvm::join(suites, ",")};
  llvm::append_range(command, packages);
  return outputOf(command, kDownloadSeconds).takeError();
}

Error installCudaWheels(const std::string& root, StringRef version, const Strings& parts, WheelContents contents) {
  auto downloads = TemporaryFolder::create();
  if (!downloads) return downloads.takeError();
  const std::string requirement = fmt("cuda-toolkit[{0}]=={1}", llvm::join(parts, ","), version);
  Strings download = {
      "python3",         "-I",       "-m", "pip", "download", "--quiet", "--only-binary=:all:", "--dest",
      downloads->path(), requirement};
  if (contents == WheelContents::ProgramsForWindows) download.emplace_back("--platform=win_amd64");
  if (Error error = outputOf(download, kDownloadSeconds).takeError()) return error;
  Strings unpack = {"python3", "-I", "-c",
                    kUnpack,   root, contents == WheelContents::Headers ? "include" : "include bin nvvm"};
  // nvJitLink comes along as a loosely pinned dependency, from another release.
  llvm::copy_if(listFolder(downloads->path()), std::back_inserter(unpack),
                [](StringRef wheel) { return !wheel.contains("nvjitlink"); });
  return outputOf(unpack, kDownloadSeconds).takeError();
}

}  // namespace cuvet
