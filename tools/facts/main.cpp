// Reads real toolchains and rewrites their part of data/. docs/facts.md describes the tables.
//   cuvet-facts REPOSITORY cuda@12.9 gcc@13 mingw=/usr/share/mingw-w64/include severities=cuda@12.9 ...

#include "clang_facts.h"
#include "compiler_facts.h"
#include "construct_facts.h"
#include "header_facts.h"
#include "hip_facts.h"
#include "severity_facts.h"
#include "support/files.h"
#include "support/progress.h"
#include "support/workers.h"
#include "toolchains/install.h"
#include "toolchains/packages.h"
#include "windows_facts.h"

namespace cuvet {
namespace {

Error store(const std::string& folder, Version release, Expected<Tables> tables) {
  if (!tables) return tables.takeError();
  return withFileLock(parentPath(executablePath()) + "/cuvet-facts.lock",
                      [&] { return mergeRelease(folder, release, *tables); });
}

Expected<Tables> readToolkit(const Toolchain& toolkit, const std::string& repository) {
  auto tables = readToolkitHeaders(toolkit);
  if (!tables) return tables;
  if (Error error = readCompilerFacts(toolkit, *tables)) return error;
  if (Error error = readPtxFacts(toolkit, repository + "/tools/facts/ptx-probes.txt", *tables)) return error;
  return tables;
}

Expected<Tables> readWindows(const std::string& includeFolder, const std::string& repository) {
  auto tables = readMingw(includeFolder);
  if (!tables) return tables;
  if (Error error = readWindowsNames(includeFolder, repository + "/tools/facts/windows-names.txt", *tables))
    return error;
  return tables;
}

using Prober = Expected<Tables> (*)(const Toolchain&, const std::string& probesPath);

Error probeCompiler(StringRef name, Prober prober, const std::string& probesPath, const std::string& folder) {
  auto request = ToolchainRequest::parse(name);
  if (!request) return request.takeError();
  if (request->kind == ToolchainKind::Hip || request->kind == ToolchainKind::Dpcpp)
    return failure("only cuda@, cuda-windows@, gcc@ and clang@ can be probed");
  auto compiler = installToolchain(*request);
  if (!compiler) return compiler.takeError();
  return store(joinPath(folder, spelling(request->kind)), request->version, prober(*compiler, probesPath));
}

Error generate(const std::string& repository, StringRef name) {
  if (name.consume_front("severities="))
    return probeCompiler(name, readSeverities, repository + "/tools/facts/severity-probes.txt",
                         repository + "/data/severities");
  if (name.consume_front("constructs="))
    return probeCompiler(name, readConstructs, repository + "/tools/facts/construct-probes.txt",
                         repository + "/data/constructs");
  if (name.consume_front("msvc-stl@")) {
    const auto [toolset, folder] = name.split('=');
    const auto version = Version::parse(toolset);
    if (!version) return failure("write it as msvc-stl@19.44=FOLDER");
    return store(repository + "/data/msvc-stl", *version, readMicrosoftsLibrary(realPath(folder)));
  }
  if (name.consume_front("mingw=")) {
    auto header = readText(joinPath(name, "_mingw_mac.h"));
    if (!header) return header.takeError();
    const auto version = Version::parse(firstMatch(*header, R"(__MINGW64_VERSION_MAJOR (\d+))").value_or(""));
    if (!version) return failure("_mingw_mac.h names no version");
    return store(repository + "/data/mingw", *version, readWindows(realPath(name), repository));
  }
  auto request = ToolchainRequest::parse(name);
  if (!request) return request.takeError();
  if (request->kind == ToolchainKind::Hip)
    return store(repository + "/data/hip", request->version, readRocm(request->version));
  Strings libraries;
  for (const CudaLibrary& library : cudaLibraries()) libraries.emplace_back(library.name);
  auto toolchain = installToolchain(*request, libraries);
  if (!toolchain) return toolchain.takeError();
  if (request->kind == ToolchainKind::Gcc)
    return store(repository + "/data/libstdc++", request->version, readLibstdcxx(*toolchain));

  if (request->kind == ToolchainKind::Clang) {
    // The newest release that every Clang from 16 on can read.
    auto toolkit = installToolchain({ToolchainKind::Cuda, {12, 9}});
    if (!toolkit) return toolkit.takeError();
    return store(repository + "/data/clang", request->version, readClang(*toolchain, *toolkit));
  }
  if (request->kind != ToolchainKind::Cuda)
    return failure("facts come from cuda@, gcc@, clang@, hip@, mingw=, msvc-stl@, severities= and constructs=");
  if (toolchain->compiler.empty())
    notify(fmt("{0} has no nvcc here: its options will be taken from its neighbours", name));
  return store(repository + "/data/cuda", request->version, readToolkit(*toolchain, repository));
}

}  // namespace
}  // namespace cuvet

int main(int argc, char** argv) {
  using namespace cuvet;
  if (argc < 3) {
    notify("usage: cuvet-facts REPOSITORY cuda@12.9 gcc@13 mingw=INCLUDE-FOLDER severities=cuda@12.9 ...");
    return 2;
  }
  const Strings names(argv + 2, argv + argc);
  int status = 0;
  runWorkers(
      names.size(), {.seconds = 3600},
      [&](size_t index) -> Expected<std::string> {
        if (Error error = generate(absolutePath(argv[1]), names[index])) return error;
        return "done";
      },
      [&](size_t index, Expected<std::string> result) {
        if (!result) status = 1;
        notify(fmt("{0}: {1}", names[index], result ? *result : toString(result.takeError())));
      });
  return status;
}
