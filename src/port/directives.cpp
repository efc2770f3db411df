#include "facts/hip.h"
#include "port/translation.h"
#include "support/files.h"

namespace cuvet {
namespace {

/// What code asks of these architectures, AMD's GPUs have too: shuffles, atomics on doubles, half arithmetic.
constexpr unsigned kCommonArch = 600;
/// HIP has, by and large, the interfaces of this release and not the later ones.
constexpr auto kCommonRelease = std::to_array<std::pair<StringRef, int>>(
    {{"CUDA_VERSION", 11'000}, {"CUDART_VERSION", 11'000}, {"__CUDACC_VER_MAJOR__", 11}});
constexpr const char* kRuntimeHeader = "hip/hip_runtime.h";

void translateInclude(Translation& file, size_t first, size_t last) {
  const auto header = HeaderName::parse(ArrayRef(file.tokens).slice(first, last + 1 - first));
  if (!header || (!header->angled && isFile(joinPath(parentPath(file.file.path), header->name)))) return;
  const std::string& name = header->name;
  if (const auto hip = hipHeaderFor(name)) {
    file.headers[name] = *hip;
    // CUDA's math libraries bring in the half types, and code counts on it.
    const bool bringsHalf = startsWithAny(*hip, {"hipblas", "hipsparse"});
    const std::string before = bringsHalf ? fmt("<hip/hip_fp16.h>{0}#include ", newlineOf(file.text)) : "";
    if (*hip != name) file.replace(file[first].offset, file[last].end, fmt("{0}<{1}>", before, *hip));
  } else if (cudaFacts().hasHeader(name) ||
             startsWithAny(name, {"cudnn", "nvml", "nccl", "cuda_d3d", "cudla", "nvsci"})) {
    file.report("no-hip-counterpart", first, Severity::Error,
                fmt("HIP {0} has nothing for <{1}>", file.target.version.str(), name));
  }
}

void translateCondition(Translation& file, size_t first, size_t last) {
  const ArrayRef<Token> tokens = ArrayRef(file.tokens).slice(first, last + 1 - first);
  // Its author has thought of HIP already.
  if (llvm::any_of(tokens, [](const Token& token) { return containsAny(token.text, {"HIP", "ROCM"}); })) return;
  const bool wantsNewerArch = llvm::any_of(tokens, [](const Token& token) {
    unsigned number = 0;
    return !token.text.rtrim("uUlL").getAsInteger(10, number) && number > kCommonArch && number < 2000;
  });
  for (size_t index = first; index <= last; ++index) {
    const StringRef word = file[index].text;
    const bool isTested =
        file[index - 1].text.ends_with("def") || file[index - 1].is("defined") || file[index - 2].is("defined");
    if (const std::string guard = isTested ? hipGuardFor(word) : ""; !guard.empty()) file.replace(index, guard);
    if (word == "__CUDACC__") file.replace(index, "__HIPCC__");
    if (word == "__CUDA_ARCH__" && wantsNewerArch) {
      file.report("cuda-arch-on-hip", index, Severity::Warning,
                  "this asks for a recent NVIDIA GPU, so on AMD it goes as it does for the host")
          .help = "see that the arm which AMD takes is right for device code";
    } else if (word == "__CUDA_ARCH__") {
      file.replace(index, isTested || tokens.size() == 1 ? "__HIP_DEVICE_COMPILE__"
                                                         : fmt("(__HIP_DEVICE_COMPILE__ * {0})", kCommonArch));
    }
    const auto* release = llvm::find_if(kCommonRelease, [&](const auto& entry) { return entry.first == word; });
    if (release == kCommonRelease.end() || isTested) continue;
    if (llvm::count_if(tokens, [&](const Token& token) { return token.is(word); }) > 1 &&
        llvm::any_of(tokens, [](const Token& token) { return token.is("defined"); })) {
      file.report("guard-on-undefined-macro", index, Severity::Warning, fmt("`{0}` is not defined on AMD", word)).help =
          "add `defined(__HIP_PLATFORM_AMD__) ||` where AMD should take this arm";
    } else {
      file.replace(index, fmt("{0} /* was {1} */", release->second, word));
    }
  }
}

}  // namespace

void translateDirectives(Translation& file) {
  bool isFirstInclude = true;
  bool needsRuntime = languageOf(file.file.path) == Language::Cuda;
  for (size_t index = 0; index < file.tokens.size(); ++index) {
    if (!file[index].startsLine || !file[index].is("#") || file.endOfDirective(index) < index + 2) continue;
    const StringRef keyword = file[index + 1].text;
    if (startsWithAny(keyword, {"if", "elif"})) translateCondition(file, index + 2, file.endOfDirective(index));
    if (keyword != "include") continue;
    translateInclude(file, index + 2, file.endOfDirective(index));
    if (std::exchange(isFirstInclude, false) && index == 0 && !file.headers.empty())
      needsRuntime &= file.headers.begin()->second != kRuntimeHeader;
  }
  // nvcc includes the runtime before the first line, and HIP's compiler does not.
  const bool hasItFirst = file[2].is("<") && file[3].is("hip") && file[5].is("hip_runtime");
  if (needsRuntime && !hasItFirst) file.prelude.push_back(fmt("#include <{0}>", kRuntimeHeader));
}

}  // namespace cuvet
