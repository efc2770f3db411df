#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "jobs/port/port.h"
#include "support/files.h"

namespace cuvet {
namespace {

std::string cmakeString(StringRef name) {
  std::string text = name.str();
  RE2::GlobalReplace(&text, R"([\\"$;])", R"(\\\0)");
  return '"' + text + '"';
}

/// The folders from which the sources' #includes name the project's headers.
std::set<std::string> includeFolders(const PortSources& sources) {
  llvm::StringMap<std::vector<StringRef>> byFileName;
  for (const PortFile& file : sources.files) byFileName[llvm::sys::path::filename(file.name)].push_back(file.name);
  std::set<std::string> folders;
  for (const PortFile& file : sources.files) {
    for (const PortFile::Include& include : file.includes) {
      const std::string& name = include.header.name;
      for (const StringRef header : byFileName.lookup(llvm::sys::path::filename(name))) {
        if (("/" + header).str().ends_with("/" + name) && !isFile(joinPath(parentPath(file.path), name)))
          folders.insert("./" + header.drop_back(name.size()).str());
      }
    }
  }
  return folders;
}

}  // namespace

std::string hipBuildScript(const PortSources& sources, const std::set<std::string>& hipHeaders, const Target& target) {
  static const RE2 kMain(R"(\bint\s+main\s*\()", RE2::Latin1);
  std::string device;
  std::string library;
  std::string programs;
  std::set<std::string> programNames = {"ported", "settings"};
  for (const PortFile& file : sources.files) {
    const auto language = languageOf(file.path);
    if (language == Language::Cuda) device += "\n  " + cmakeString(file.name);
    if (language && !RE2::PartialMatch(file.text, kMain)) library += "\n  " + cmakeString(file.name);
    if (!language || !RE2::PartialMatch(file.text, kMain)) continue;
    std::string name = llvm::sys::path::stem(file.name).str();
    RE2::GlobalReplace(&name, R"(\W)", "_");
    while (!programNames.insert(name).second) name += "_";
    programs +=
        fmt("add_executable({0} {1})\ntarget_link_libraries({0} PRIVATE ported)\n", name, cmakeString(file.name));
  }
  std::string packages = "find_package(hip REQUIRED)\n";
  std::string linked = "hip::host";
  for (const auto& [folder, package, name] :
       std::initializer_list<std::array<const char*, 3>>{{"hipcub/", "hipcub", "hip::hipcub"},
                                                         {"thrust/", "rocthrust", "roc::rocthrust"},
                                                         {"hipblas/", "hipblas", "roc::hipblas"},
                                                         {"hiprand/", "hiprand", "hip::hiprand"},
                                                         {"hipfft/", "hipfft", "hip::hipfft"},
                                                         {"hipsparse/", "hipsparse", "roc::hipsparse"},
                                                         {"hipsolver/", "hipsolver", "roc::hipsolver"}}) {
    if (llvm::none_of(hipHeaders, [&](StringRef header) { return header.starts_with(folder); })) continue;
    packages += fmt("find_package({0} REQUIRED)\n", package);
    linked += fmt(" {0}", name);
  }
  const char* scope = library.empty() ? "INTERFACE" : "PUBLIC";
  std::string script = fmt(
      "cmake_minimum_required(VERSION 3.21)\nset(CMAKE_HIP_ARCHITECTURES {0} CACHE STRING \"AMD GPUs to build for\")\n"
      "project(ported LANGUAGES C CXX HIP)\nset(CMAKE_CXX_STANDARD 17)\nset(CMAKE_HIP_STANDARD 17)\n{1}\n",
      target.gfx, packages);
  if (!device.empty()) script += fmt("set_source_files_properties({0}\n  PROPERTIES LANGUAGE HIP)\n", device);
  script += fmt("add_library(ported {0}{1})\ntarget_link_libraries(ported {2} {3})\n",
                library.empty() ? "INTERFACE" : "STATIC", library, scope, linked);
  for (const std::string& folder : includeFolders(sources))
    script += fmt("target_include_directories(ported {0} {1})\n", scope, cmakeString(folder));
  return script + programs;
}

Strings adviseOnBuildScripts(const PortSources& sources) {
  static const auto kAdvice = std::to_array<std::pair<const char*, const char*>>({
      {R"((?i)(?:project|enable_language)\s*\([^)]*\bCUDA\b)",
       "name the language HIP for CUDA, and give the .cu files `PROPERTIES LANGUAGE HIP`"},
      {R"(CUDA_ARCHITECTURES)", "set CMAKE_HIP_ARCHITECTURES, as to gfx90a, in place of CUDA's"},
      {R"((?i)find_package\s*\(\s*CUDA)",
       "write find_package(hip), and find hipcub, hipblas and the others that you use"},
      {R"(CUDA::\w+)", "link hip::host for CUDA::cudart, roc::hipblas for CUDA::cublas, and so on"},
      {R"(CUDA_(?:FLAGS|STANDARD)|COMPILE_LANGUAGE:CUDA|CUDA_SEPARABLE)",
       "say HIP for CUDA, drop nvcc's own flags, and pass -fgpu-rdc for separable compilation"},
      {R"(\bnvcc\b)", "run hipcc for nvcc, with --offload-arch=gfx90a for -arch and -gencode"},
  });
  Strings advice;
  for (const auto& [pattern, text] : kAdvice) {
    const RE2 expression(fmt("({0})", pattern), RE2::Latin1);
    for (const std::string& path : llvm::make_first_range(sources.others)) {
      const std::string script = isBuildFile(path) ? llvm::expectedToOptional(readText(path)).value_or("") : "";
      re2::StringPiece match;
      if (!RE2::PartialMatch(script, expression, &match)) continue;
      advice.push_back(fmt("{0}:{1}: {2}", displayPath(path), std::count(script.data(), match.data(), '\n') + 1, text));
      break;
    }
  }
  return advice;
}

}  // namespace cuvet
