#include "logs/environment.h"

#include <re2/re2.h>

namespace cuvet {
namespace {

Strings matchesOf(const std::string& text, const char* pattern) {
  Strings found;
  const RE2 expression(pattern, RE2::Latin1);
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, expression, &match);) found.push_back(match);
  return found;
}

}  // namespace

BuildEnvironment BuildEnvironment::readFrom(const Log& log) {
  std::string text = log.surroundings;
  for (const Excerpt& excerpt : ArrayRef(log.excerpts).take_front(60)) text += excerpt.text + "\n";
  BuildEnvironment environment;
  const auto learn = [&](const char* key, const char* pattern, const std::string& prefix = "") {
    if (const Strings found = matchesOf(text, pattern); !found.empty())
      environment.facts.try_emplace(key, prefix + found.back());
  };
  learn("cuda", R"((?i)(?:cuda[-/\\]+v?|identification is NVIDIA |tools, release |cuda_r?)((?:9|1\d)\.\d)\b)");
  for (const std::string& release : matchesOf(text, R"((?i)cuda[-/\\]+v?((?:9|1\d)\.\d)[/\\])")) {
    if (!environment.is("cuda", release)) environment.facts["other_cuda"] = release;
  }
  learn("msvc", R"(MSVC[/\\]+14\.(\d\d)\.)", "19.");
  learn("msvc", R"((?:identification is MSVC|Compiler Version) (19\.\d\d))");
  learn("gcc", R"((?:identification is GNU |include/c\+\+/|/gcc/[\w-]+/|g\+\+-)(\d\d?)\b)");
  const std::array<std::array<const char*, 3>, 13> signs = {{
      {"os", "windows",
       R"(((?:^|[\s"(=>\[]|-[IL])[A-Za-z]:[\\/]+\w|\.dll\b|DLL load|WinError|cl\.exe|\b(?:C|LNK)\d{4}\b|\.obj\b|\.vcxproj|Visual Studio|win_amd64|\w\\\w+\\\w+\.cu))"},
      {"os", "linux", R"((/usr/|/home/|/opt/|/tmp/|/root/|\.so\b|\.cu\.o\b))"},
      {"compiler", "hip", R"((hipcc|/rocm|gfx\d{3}|amd_detail|hip_runtime|HIP error|hipError|amdhip))"},
      {"compiler", "dpcpp", R"((icpx|-fsycl|SYCL|sycl/))"},
      {"compiler", "nvcc", R"((nvcc|\.cuh?\(\d+\)))"},
      {"compiler", "clang", R"((clang\+\+|__clang_cuda|compiling for sm_))"},
      {"python", "conda", R"((?i)(conda|mamba|miniforge|pixi))"},
      {"python", "pip", R"(((?:site|dist)-packages|\bpip\b|\.py"|ImportError|OSError|RuntimeError))"},
      {"build", "cmake", R"((CMake))"},
      {"build", "meson", R"(([Mm]eson))"},
      {"build", "bazel", R"(([Bb]azel))"},
      {"build", "setuptools", R"((setup\.py|build_ext|cpp_extension))"},
      {"ptxas", "bundled", R"((triton[/\\]\S*ptxas|PTXASError|jaxlib|XlaRuntimeError))"},
  }};
  for (const auto& [key, value, pattern] : signs) {
    if (firstMatch(text, pattern)) environment.facts.try_emplace(key, value);
  }
  for (
      const auto& [key, pattern] :
      {std::pair{"architectures", R"((?:sm|compute)_(\d{2,3}[af]?)\b)"},
       {"flags",
        R"(\s(-std=c\+\+\d\d|-DNVCC\b|--?expt-[\w-]+|--extended-lambda|-rdc=\w+|-allow-unsupported-compiler|[-/]Zc:\w+))"}}) {
    Strings unique;
    for (const std::string& match : matchesOf(text, pattern)) appendUnique(unique, match);
    if (!unique.empty()) environment.facts[key] = llvm::join(unique, " ");
  }
  return environment;
}

void BuildEnvironment::overrideWith(const Target& target) {
  if (target.cuda) facts["cuda"] = target.cuda->str();
  if (target.hostVersionNamed) facts[spelling(target.host).str()] = target.hostVersion.str();
  facts["os"] = target.windows ? "windows" : "linux";
  facts["compiler"] = spelling(target.compiler);
}

std::optional<Version> BuildEnvironment::cuda() const {
  return facts.contains("cuda") ? Version::parse(facts.at("cuda")) : std::nullopt;
}

bool BuildEnvironment::is(const std::string& key, StringRef value) const {
  return facts.contains(key) && facts.at(key) == value;
}

std::optional<int> BuildEnvironment::agreement(StringRef conditions) const {
  int holding = 0;
  for (const StringRef condition : splitOn(conditions, ' ')) {
    const auto [key, wanted] = condition.split('=');
    const auto known = facts.find(key.str());
    if (known == facts.end()) continue;
    const auto range = VersionRange::parse(wanted);
    const auto version = Version::parse(known->second);
    if (range && version ? !range->contains(*version) : !llvm::is_contained(llvm::split(wanted, ','), known->second))
      return std::nullopt;
    ++holding;
  }
  return holding;
}

}  // namespace cuvet
