#include "guards/predefined.h"

#include <array>

#include <llvm/ADT/StringSet.h>

namespace cuvet {
namespace {

constexpr const char* kTargetMacros =
    "__CUDACC__ __NVCC__ __CUDA__ __CUDA_ARCH__ __CUDA_ARCH_LIST__ __CUDA_ARCH_SPECIFIC__ "
    "__CUDA_ARCH_FAMILY_SPECIFIC__ "
    "__CUDACC_VER_MAJOR__ __CUDACC_VER_MINOR__ __CUDACC_VER_BUILD__ __CUDA_API_VER_MAJOR__ __CUDA_API_VER_MINOR__ "
    "__CUDACC_EWP__ "
    "__CUDACC_RDC__ __CUDACC_EXTENDED_LAMBDA__ __CUDACC_RELAXED_CONSTEXPR__ __CUDACC_DEBUG__ __CUDACC_RTC__ __NVPTX__ "
    "__NVCC_DIAG_PRAGMA_SUPPORT__ __CUDACC_DEVICE_ATOMIC_BUILTINS__ "
    "__HIP__ __HIPCC__ __HIP_DEVICE_COMPILE__ __HIP_PLATFORM_AMD__ __HIP_PLATFORM_HCC__ __AMDGCN__ "
    "__AMDGCN_WAVEFRONT_SIZE "
    "__AMDGCN_WAVEFRONT_SIZE__ HIP_VERSION HIP_VERSION_MAJOR HIP_VERSION_MINOR HIP_VERSION_PATCH "
    "SYCL_LANGUAGE_VERSION __SYCL_DEVICE_ONLY__ __SYCL_CUDA_ARCH__ __INTEL_LLVM_COMPILER "
    "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __clang__ __llvm__ __clang_major__ __clang_minor__ "
    "__clang_patchlevel__ "
    "_MSC_VER _MSC_FULL_VER _MSVC_LANG _MSVC_TRADITIONAL _MSC_EXTENSIONS _CPPRTTI _CPPUNWIND _M_X64 _M_AMD64 _WIN32 "
    "_WIN64 WIN32 "
    "__linux__ __linux __gnu_linux__ __unix__ __unix __ELF__ __x86_64__ __x86_64 __amd64__ __LP64__ _LP64 "
    "__aarch64__ __ARM_NEON __SIZEOF_INT128__ ROCM_VERSION_MAJOR ROCM_VERSION_MINOR "
    "__SIZEOF_LONG__ __cplusplus _OPENMP";

/// The facts leave out reserved names, so those of glibc and libstdc++ that programs test are here too.
constexpr const char* kUnmodelledPrefixes =
    "__has_ __is_ __cpp_ __SIZEOF_ __SSE __MMX_ __ORDER_ __BYTE_ORDER __FLOAT_WORD_ORDER __GXX_ __STDC __INT __UINT "
    "__LONG __FLT __DBL __LDBL __GCC_ __GNUC_ __ATOMIC_ __SIZE_ __WCHAR_ __WINT_ __PTRDIFF_ __SCHAR_ __SHRT_ "
    "__SIG_ATOMIC_ __GLIBC _GLIBCXX_ __glibcxx_ _PSTL_ _POSIX _XOPEN_ _ISOC _LARGEFILE _LFS _SC_ _PC_ _CS_ "
    "__USE_POSIX __USE_XOPEN __USE_ISOC __USE_LARGEFILE __HAVE_FLOAT";
constexpr const char* kUnmodelledMacros =
    "__COUNTER__ __LINE__ __FILE__ __VERSION__ __CHAR_BIT__ __CHAR16_TYPE__ __CHAR32_TYPE__ __BIGGEST_ALIGNMENT__ "
    "__DECIMAL_DIG__ __amd64 __EXCEPTIONS __DEPRECATED __STRICT_ANSI__ __OPTIMIZE__ __NO_INLINE__ "
    "__FINITE_MATH_ONLY__ __PIC__ __pic__ __PIE__ __pie__ __USER_LABEL_PREFIX__ _GNU_SOURCE _DEFAULT_SOURCE "
    "_ATFILE_SOURCE __USE_GNU __USE_MISC __USE_UNIX98 __GNU_LIBRARY__ __WORDSIZE __TIMESIZE __LITTLE_ENDIAN "
    "__LITTLE_ENDIAN__ __BIG_ENDIAN __PDP_ENDIAN __THROW __BEGIN_DECLS __END_DECLS __always_inline";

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
    set("HIP_VERSION_MAJOR", version.major);
    set("HIP_VERSION_MINOR", version.minor);
    set("ROCM_VERSION_MAJOR", version.major);
    set("ROCM_VERSION_MINOR", version.minor);
    opaque("HIP_VERSION_PATCH");
    set("HIP_VERSION", (version.major * 10'000'000) + (version.minor * 100'000) + 99'999);
    if (command_.language != Language::Cuda) return;
    flags("__HIP__ __HIPCC__");
    if (version.major < 7) {
      for (const char* name : {"__AMDGCN_WAVEFRONT_SIZE", "__AMDGCN_WAVEFRONT_SIZE__"})
        set(name, StringRef(target_.gfx).starts_with("gfx1") ? 32 : 64);
    }
    if (pass_.device) flags(fmt("__HIP_DEVICE_COMPILE__ __AMDGCN__ __{0}__", target_.gfx));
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

bool isTargetMacro(StringRef name) {
  static const llvm::StringSet<> kNames(llvm::from_range, splitOn(kTargetMacros, ' '));
  return kNames.contains(name) || startsWithAny(name, {"__CUDA_ARCH_FEAT_", "__gfx"});
}

bool msvcMayPredefine(StringRef name) {
  return startsWithAny(name, {"__cpp_", "__STDC"}) ||
         isOneOf(name,
                 {"__has_include", "__has_cpp_attribute", "__has_c_attribute", "__COUNTER__", "__LINE__", "__FILE__"});
}

bool isUnmodelledMacro(StringRef name) {
  static const auto kPrefixes = splitOn(kUnmodelledPrefixes, ' ');
  static const llvm::StringSet<> kNames(llvm::from_range, splitOn(kUnmodelledMacros, ' '));
  return name.starts_with("_") && !name.starts_with("__INTEL") &&
         (kNames.contains(name) || llvm::any_of(kPrefixes, [&](StringRef prefix) { return name.starts_with(prefix); }));
}

}  // namespace cuvet
