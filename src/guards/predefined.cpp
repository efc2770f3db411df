#include "guards/predefined.h"

#include <array>
#include <set>

#include "facts/hip.h"
#include "facts/name_lists.h"

namespace cuvet {
namespace {

class Builder {
 public:
  Builder(const Pass& pass, const CompileCommand& command) : pass_(pass), target_(*pass.target), command_(command) {}

  MacroList build() {
    addSystem();
    addHostCompiler();
    if (command_.language == Language::Cuda && target_.isNvcc()) addNvcc();
    if (command_.language == Language::Cuda && target_.compiler == Compiler::Clang) flags("__CUDA__ __CUDACC__");
    if (target_.compiler == Compiler::Hip) addHip();
    if (target_.compiler == Compiler::Dpcpp) {
      addSycl();
    } else if (pass_.arch) {
      addArch(*pass_.arch);
    }
    return std::move(macros_);
  }

 private:
  void set(StringRef name, int64_t value) {
    macros_.emplace_back(intern(name), MacroState{Truth::True, Macro::fromText(fmt("{0} {1}", name, value))});
  }
  void opaque(StringRef name) { macros_.emplace_back(name, MacroState{Truth::True}); }
  void flags(StringRef names) {
    for (const StringRef name : splitOn(names, ' ')) set(name, 1);
  }

  int64_t cplusplus() const {
    static const std::map<int, int64_t> kValues = {{3, 199711},  {11, 201103}, {14, 201402}, {17, 201703},
                                                   {20, 202002}, {23, 202302}, {26, 202400}};
    return kValues.at(standardOf(command_, target_));
  }

  void addSystem() {
    if (command_.language != Language::C) set("__cplusplus", cplusplus());
    if (command_.hasOpenMp()) set("_OPENMP", target_.isMsvc() ? 200203 : 201511);
    // WIN32 comes from CMake, Visual Studio's projects and windows.h, so code counts on it.
    flags(target_.windows ? "_WIN32 _WIN64 WIN32"
                          : "__linux__ __linux __gnu_linux__ __unix__ __unix __ELF__ __LP64__ _LP64");
    if (target_.isMsvc()) return;
    flags(target_.aarch64 ? "__aarch64__ __ARM_NEON" : "__x86_64__ __x86_64 __amd64__");
    set("__SIZEOF_INT128__", 16);
    set("__SIZEOF_LONG__", target_.windows ? 4 : 8);
  }

  void addHostCompiler() {
    const Version host = target_.hostVersion;
    const bool isClang = !target_.isNvcc() || target_.host == Host::Clang;
    if (target_.windows) {
      set("_MSC_VER", (host.major * 100) + host.minor);
      set("_MSC_FULL_VER", ((host.major * 100) + host.minor) * int64_t{100'000} + 99'999);
      set("_MSVC_LANG", std::max<int64_t>(cplusplus(), 201402));
      flags("_MSC_EXTENSIONS _CPPRTTI _CPPUNWIND");
      set("_M_X64", 100);
      set("_M_AMD64", 100);
      if (!isClang) set("_MSVC_TRADITIONAL", command_.hasHostFlag("Zc:preprocessor") ? 0 : 1);
    } else {
      set("__GNUC__", isClang ? 4 : host.major);
      set("__GNUG__", isClang ? 4 : host.major);
      // Where no minor version is named, a late one is the likeliest to be in use.
      set("__GNUC_MINOR__", isClang || host.parts < 2 ? 2 + static_cast<int>(!isClang) : host.minor);
      set("__GNUC_PATCHLEVEL__", host.patch);
    }
    if (!isClang) return;
    flags("__clang__ __llvm__");
    if (target_.isNvcc() || target_.compiler == Compiler::Clang) {
      set("__clang_major__", (target_.isNvcc() ? host : target_.version).major);
    } else {
      opaque("__clang_major__");
    }
    opaque("__clang_minor__");
    opaque("__clang_patchlevel__");
  }

  void addNvcc() {
    const Version release = target_.version;
    flags("__CUDACC__ __NVCC__");
    set("__CUDACC_VER_MAJOR__", release.major);
    set("__CUDACC_VER_MINOR__", release.minor);
    opaque("__CUDACC_VER_BUILD__");
    set("__CUDA_API_VER_MAJOR__", release.major);
    set("__CUDA_API_VER_MINOR__", release.minor);
    if (release >= Version{11, 5}) flags("__NVCC_DIAG_PRAGMA_SUPPORT__");
    if (release >= Version{11, 5}) opaque("__CUDA_ARCH_LIST__");
    if (release >= Version{12, 8}) flags("__CUDACC_DEVICE_ATOMIC_BUILTINS__");
    const bool guessed = command_.origin == CompileCommand::Origin::Inferred;
    if (command_.hasRelocatableDeviceCode())
      flags(command_.has("extensible-whole-program") ? "__CUDACC_EWP__" : "__CUDACC_RDC__");
    if (command_.hasExtendedLambda() || guessed) flags("__CUDACC_EXTENDED_LAMBDA__");
    if (command_.has("expt-relaxed-constexpr") || guessed) flags("__CUDACC_RELAXED_CONSTEXPR__");
    if (command_.has("device-debug")) flags("__CUDACC_DEBUG__");
  }

  void addArch(Arch arch) {
    for (const auto& [name, value] : archMacros(arch, target_.cuda.value_or(Version()))) set(name, value);
    if (!target_.isNvcc()) flags("__NVPTX__");
  }

  void addHip() {
    const Version version = target_.version;
    flags("__HIP_PLATFORM_AMD__");
    if (version.major < 6) flags("__HIP_PLATFORM_HCC__");
    if (!command_.isNative()) addVersionOfHipHeaders();
    if (command_.language != Language::Cuda) return;
    flags("__HIP__ __HIPCC__ __AMDGPU__ __AMDGCN__ __AMD__");
    if (version.major < 7) {
      for (const char* name : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
        set(name, warpSizeOn(pass_.gfx));
    }
    const StringRef generation = pass_.gfx.drop_front(3).split('-').first;
    if (pass_.device)
      flags(fmt("__HIP_DEVICE_COMPILE__ __{0}__ __GFX{1}__", pass_.gfx,
                generation.size() > 2 ? generation.drop_back(2) : generation));
  }

  void addVersionOfHipHeaders() {
    const Version version = target_.version;
    set("HIP_VERSION_MAJOR", version.major);
    set("HIP_VERSION_MINOR", version.minor);
    set("ROCM_VERSION_MAJOR", version.major);
    set("ROCM_VERSION_MINOR", version.minor);
    opaque("HIP_VERSION_PATCH");
    set("HIP_VERSION", (version.major * 10'000'000) + (version.minor * 100'000) + 99'999);
  }

  void addSycl() {
    set("SYCL_LANGUAGE_VERSION", 202001);
    set("__INTEL_LLVM_COMPILER", (target_.version.major * 10'000) + (target_.version.minor * 100));
    if (!pass_.arch) return;
    flags("__SYCL_DEVICE_ONLY__ __NVPTX__");
    if (target_.version >= Version{2023, 2}) set("__SYCL_CUDA_ARCH__", int64_t{10} * pass_.arch->number);
    if (target_.version == Version{2023, 1}) set("__CUDA_ARCH__", int64_t{10} * pass_.arch->number);
  }

  const Pass& pass_;
  const Target& target_;
  const CompileCommand& command_;
  MacroList macros_;
};

}  // namespace

MacroList predefinedMacros(const Pass& pass, const CompileCommand& command) { return Builder(pass, command).build(); }

std::vector<std::pair<std::string, int>> archMacros(Arch arch, Version release) {
  const int value = 10 * arch.number;
  std::vector<std::pair<std::string, int>> macros = {{"__CUDA_ARCH__", value}};
  if (arch.suffix == 'a') macros.emplace_back(fmt("__CUDA_ARCH_FEAT_SM{0}_ALL", arch.number), 1);
  if (arch.suffix == 0 || release < Version{12, 9}) return macros;
  macros.emplace_back("__CUDA_ARCH_FAMILY_SPECIFIC__", value);
  if (arch.suffix == 'a') macros.emplace_back("__CUDA_ARCH_SPECIFIC__", value);
  return macros;
}

std::string archList(const Passes& passes, size_t pass) {
  std::set<int> numbers;
  for (const size_t other : passes.wholeTargets(PassSet::of(pass))) {
    if (passes[other].arch) numbers.insert(10 * passes[other].arch->number);
  }
  return llvm::join(llvm::map_range(numbers, [](int number) { return std::to_string(number); }), ",");
}

bool isTargetMacro(StringRef name) {
  static const NameList kNames("macros", "of_target");
  return kNames.contains(name);
}

bool msvcMayPredefine(StringRef name) {
  static const NameList kNames("macros", "unmodelled_on_msvc");
  return kNames.contains(name);
}

bool isUnmodelledMacro(StringRef name) {
  static const NameList kNames("macros", "unmodelled");
  return name.starts_with("_") && !name.starts_with("__INTEL") && kNames.contains(name);
}

}  // namespace cuvet
