#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "facts/embedded_toml.h"
#include "jobs/port/cmake_scripts.h"
#include "jobs/port/port.h"
#include "support/files.h"

namespace cuvet {
namespace {

const toml::table& buildKnowledge() {
  static const toml::table kKnowledge = embeddedToml("knowledge/hip-builds.toml");
  return kKnowledge;
}

std::string cmakeString(StringRef name) {
  std::string text = name.str();
  RE2::GlobalReplace(&text, R"([\\"$;])", R"(\\\0)");
  return '"' + text + '"';
}

/// The folders from which the sources' #includes name the project's headers.
std::set<std::string> includeFolders(const PortSources& sources) {
  std::set<std::string> folders;
  for (const PortFile& file : sources.files) {
    for (const PortFile::Include& include : file.includes) {
      const std::string& name = include.header.name;
      if (isFile(joinPath(parentPath(file.path), name))) continue;
      for (const size_t header : sources.paths.endingIn(name)) {
        if (const auto folder = includeFolderFor(name, "./" + sources.files[header].name))
          folders.insert(*folder + "/");
      }
    }
  }
  return folders;
}

}  // namespace

bool HipLibrary::isAmong(const std::set<std::string>& hipHeaders) const {
  return !headers.empty() && llvm::any_of(hipHeaders, [&](StringRef header) { return header.starts_with(headers); });
}

ArrayRef<HipLibrary> hipLibraries() {
  static const std::vector<HipLibrary> kLibraries = [] {
    std::vector<HipLibrary> libraries;
    for (const toml::table* row : tablesOf(buildKnowledge(), "libraries"))
      libraries.push_back(
          {textOf(*row, "headers"), textOf(*row, "package"), textOf(*row, "target"), textsOf(*row, "cuda")});
    return libraries;
  }();
  return kLibraries;
}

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
  for (const HipLibrary& used : hipLibraries()) {
    if (!used.isAmong(hipHeaders)) continue;
    packages += fmt("find_package({0} REQUIRED)\n", used.package);
    linked += " " + used.target;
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
  Strings advice;
  for (const toml::table* entry : tablesOf(buildKnowledge(), "advice")) {
    const std::string text = textOf(*entry, "text");
    const RE2 expression(fmt("({0})", textOf(*entry, "pattern")), RE2::Latin1);
    for (const std::string& path : llvm::make_first_range(sources.others)) {
      if (!isBuildFile(path) || isCmakeScript(path)) continue;
      const std::string script = llvm::expectedToOptional(readText(path)).value_or("");
      re2::StringPiece match;
      if (!RE2::PartialMatch(script, expression, &match)) continue;
      advice.push_back(fmt("{0}:{1}: {2}", displayPath(path), std::count(script.data(), match.data(), '\n') + 1, text));
      break;
    }
  }
  return advice;
}

}  // namespace cuvet
