#include "compile/real_command.h"

#include <llvm/ADT/StringSet.h>
#include <re2/re2.h>

#include "build/plain_pass.h"
#include "compile/windows_nvcc.h"
#include "facts/hip.h"
#include "facts/limits.h"
#include "support/distrust.h"
#include "support/files.h"
#include "support/progress.h"
#include "toolchains/probe.h"

namespace cuvet {
namespace {

using Origin = CompileCommand::Origin;

std::string withEscapedCommas(std::string text) {
  RE2::GlobalReplace(&text, ",", R"(\\,)");
  return text;
}

/// In a distrusted project, a flag must not make the compiler run a program or load a plugin.
bool mayBePassed(const std::string& flag) {
  static const RE2 kNamesProgram(
      R"((^|[ ,])(@|-B|--?(prefix|wrapper|specs|config|gcc-|ccc-|ptxas-path|ld-path|load|plugin|no-canonical-prefixes))"
      R"(|-f(plugin|pass-plugin|module-mapper)))");
  if (!distrustsAnything() || !RE2::PartialMatch(flag, kNamesProgram)) return true;
  static llvm::StringSet<> told;
  if (told.insert(flag).second) notify(fmt("compiling without {0}, which could run a program of the project's", flag));
  return false;
}

class Writer {
 public:
  Writer(const Trace& trace, const HeaderSearch& search, const Target& target, const Toolset& toolset, Depth depth)
      : trace_(trace),
        command_(trace.passes.command()),
        search_(search),
        target_(target),
        toolset_(toolset),
        depth_(depth) {}

  std::vector<Strings> write() {
    std::vector<Strings> commands;
    if (target_.isMsvc()) return {forWindows()};
    if (target_.compiler == Compiler::Dpcpp) {
      commands = {plain({"-fsycl",
                         "-fsycl-targets=nvidia_gpu_sm_" + (target_.archs.empty() ? "80" : target_.archs.front().str()),
                         "-nocudalib", "-fno-sycl-libspirv", "-fsyntax-only", "-x", "c++"})};
    } else if (command_.language != Language::Cuda) {
      commands = {plain(
          {depth_ == Depth::Syntax ? "-fsyntax-only" : "-c", "-x", command_.language == Language::C ? "c" : "c++"})};
    } else if (target_.compiler == Compiler::Hip) {
      commands = forHip();
    } else {
      commands = target_.isNvcc() ? forNvcc() : forClang();
    }
    for (Strings& words : commands) {
      if (!llvm::is_contained(words, "-fsyntax-only")) llvm::append_values(words, "-o", "cuvet-out.o");
      words.push_back(command_.namedPath());
    }
    return commands;
  }

 private:
  /// A build's flags were chosen for its own toolchain, so those that this one refuses are left out.
  bool adaptsFlags() const { return command_.origin != Origin::Given; }

  std::vector<Arch> archs() const {
    std::vector<Arch> list = requestedArchs(command_, target_);
    if (adaptsFlags() && target_.archs.empty())
      llvm::erase_if(list, [&](Arch arch) { return !limitsOf(*target_.cuda).accepts(arch); });
    const bool leftToCompiler =
        command_.origin != Origin::Inferred && command_.virtualArchs.empty() && command_.archKeyword.empty();
    return list.empty() && !leftToCompiler ? std::vector{Arch{80}} : list;
  }

  Strings preprocessorFlags(bool forNvcc) const {
    Strings flags;
    if (target_.isMsvc())
      flags.push_back(fmt("-std=c++{0}", standardOf(command_, target_)));
    else if (command_.language != Language::C && (command_.standard != 0 || !forNvcc))
      flags.push_back(
          fmt("-std={0}++{1:D2}", command_.language == Language::Cuda ? "c" : "gnu", command_.effectiveStandard()));
    for (const auto& [name, value] : command_.defines) {
      if (command_.writtenOnWindows && !target_.windows && StringRef(name).contains("WIN")) continue;
      const std::string flag = value ? fmt("-D{0}={1}", name, *value) : "-U" + name;
      flags.push_back(forNvcc && !StringRef(flag).contains('"') ? withEscapedCommas(flag) : flag);
    }
    for (const std::string& folder : search_.projectFolders) flags.push_back("-I" + folder);
    // A compiler brings its own library.
    if (!command_.isNative()) {
      for (const std::string& folder : search_.libraryFolders) flags.push_back("-I" + folder);
    }
    if (!forNvcc) {
      for (const std::string& folder : toolset_.toolkit.includeFolders) {
        if (!folder.ends_with("/cccl") || !omitsCccl()) llvm::append_values(flags, "-isystem", folder);
      }
    }
    for (const std::string& folder : search_.externalFolders) {
      if (!isFile(folder + "/cuda_runtime_api.h") || readsFrom(folder)) llvm::append_values(flags, "-isystem", folder);
    }
    for (const std::string& header : command_.forcedIncludes) llvm::append_values(flags, "-include", header);
    return flags;
  }

  /// Whether a host compiler's command names the headers of a toolkit that keeps CCCL apart, and not that folder.
  bool omitsCccl() const {
    if (command_.usesNvcc || !target_.isNvcc() || command_.language == Language::Cuda) return false;
    bool namesToolkit = command_.origin == Origin::Given;
    for (const std::string& folder : llvm::concat<const std::string>(command_.includeFolders, command_.systemFolders)) {
      if (folder.ends_with("/cccl")) return false;
      namesToolkit |= isFolder(folder + "/cccl") && isFile(folder + "/cuda_runtime_api.h");
    }
    return namesToolkit;
  }

  bool readsFrom(const std::string& folder) const {
    return llvm::any_of(trace_.inclusions, [&](const Inclusion& inclusion) {
      return inclusion.file != nullptr && isWithin(inclusion.found.path, folder);
    });
  }

  /// Another toolkit's headers in a system folder would stand in for those that this release lacks.
  Strings flagsToHideOtherToolkits() const {
    const bool asksForAbsent = llvm::any_of(trace_.inclusions, [&](const Inclusion& inclusion) {
      return inclusion.found.kind == FoundHeader::Kind::Toolkit && !toolset_.toolkit.findHeader(inclusion.found.name);
    });
    const bool probes = llvm::any_of(trace_.projectFiles(), [](const FileTrace& file) {
      return StringRef(file.source->text).contains("__has_include");
    });
    if ((!asksForAbsent && !probes) || !isFile("/usr/local/include/cuda_runtime_api.h")) return {};
    static std::map<std::string, Strings> searched;
    const auto [entry, isNew] = searched.try_emplace(toolset_.hostCompiler);
    if (isNew) entry->second = llvm::expectedToOptional(askIncludeFolders(toolset_.hostCompiler)).value_or(Strings());
    if (!llvm::is_contained(entry->second, "/usr/local/include")) return {};
    Strings flags = {"-nostdinc"};
    for (const std::string& folder : entry->second) {
      if (folder != "/usr/local/include") flags.push_back("-idirafter" + folder);
    }
    return flags;
  }

  /// What the project includes, and what the toolkit includes for it from elsewhere, as cudaEGL.h does EGL/egl.h.
  std::vector<FoundHeader> includedHeaders() const {
    std::vector<FoundHeader> headers;
    for (const Inclusion& inclusion : trace_.inclusions) {
      headers.push_back(inclusion.found);
      if (inclusion.found.kind != FoundHeader::Kind::Toolkit) continue;
      const auto& outside = cudaFacts().outsideHeaders(inclusion.found.name, /*optIn=*/false);
      for (const std::string& name : llvm::make_first_range(outside))
        headers.push_back(search_.find({name, /*angled=*/true}, ""));
    }
    return headers;
  }

  /// A compiler from conda has a system folder of its own, and so would miss the libraries that this machine has.
  Strings flagsForMachinesLibraries() const {
    Strings flags;
    for (const FoundHeader& header : includedHeaders()) {
      if (header.kind != FoundHeader::Kind::External) continue;
      const std::string folder = StringRef(header.path).drop_back(header.name.size()).rtrim('/').str();
      const bool isSystems =
          startsWithAny(folder, {"/usr/include", "/usr/local/include"}) && !StringRef(folder).contains("/c++");
      if (isSystems && !isFile(folder + "/cuda_runtime_api.h")) appendUnique(flags, "-idirafter" + folder);
    }
    return flags;
  }

  Strings hostFlags(bool forGcc) const {
    static const RE2 kMsvcs("/.*|-(Zc:|EH|bigobj|permissive-|utf-8|wd\\d|W\\d|M[DT]d?$|Z[iI7]$|FS$).*");
    static const RE2 kPortable(
        "-(O.?|fPIC|fopenmp|pthread|m(arch=.*|avx.*|fma|f16c|sse.*|popcnt)|fno-(exceptions|rtti)"
        "|Wno-(error=)?(register|narrowing)|Wno-c\\+\\+11-narrowing)");
    if (target_.isMsvc()) {
      static const RE2 kRead("(?i)[-/](Zc:.*|permissive-|f?openmp.*)");
      Strings flags;
      llvm::copy_if(command_.hostFlags, std::back_inserter(flags),
                    [](const std::string& flag) { return RE2::FullMatch(flag, kRead); });
      return flags;
    }
    const bool wasForGcc = command_.usesNvcc || !StringRef(command_.compiler).contains("clang");
    Strings flags = flagsToHideOtherToolkits();
    if (flags.empty()) flags = flagsForMachinesLibraries();
    if (command_.writtenOnWindows) return flags;
    for (const std::string& flag : command_.hostFlags) {
      const bool suits = flag == "-stdlib=libc++" ? usesLibcxx(command_, target_)
                                                  : forGcc == wasForGcc || RE2::FullMatch(flag, kPortable);
      if (suits && !RE2::FullMatch(flag, kMsvcs) && mayBePassed(flag)) flags.push_back(flag);
    }
    return flags;
  }

  Strings plain(const Strings& mode) const {
    Strings words = {toolset_.hostCompiler};
    llvm::append_range(words, mode);
    if (target_.compiler == Compiler::Hip) llvm::append_range(words, hipPlatformFlags(target_.version));
    if (!toolset_.gccRoot.empty()) words.push_back("--gcc-toolchain=" + toolset_.gccRoot);
    llvm::append_range(words, preprocessorFlags(false));
    llvm::append_range(words, hostFlags(target_.isNvcc() && target_.host == Host::Gcc));
    return words;
  }

  /// nvcc refuses -dlto beside -ptx and -gencode, so it stays only beside the architectures that it was written with.
  bool keepsLtoFlag() const {
    return depth_ == Depth::Full &&
           (keepsArchitectures() || (target_.archs.empty() && archs() == command_.virtualArchs));
  }

  /// Whether the architectures are the command's own, so that nvcc can be given them as they were written.
  bool keepsArchitectures() const {
    const auto isAccepted = [&](Arch arch) { return limitsOf(target_.version).accepts(arch); };
    const bool areAccepted =
        llvm::all_of(command_.virtualArchs, isAccepted) && llvm::all_of(command_.realArchs, isAccepted);
    return command_.usesNvcc && target_.archs.empty() && command_.archKeyword != "native" &&
           !command_.architectureFlags.empty() && (areAccepted || !adaptsFlags());
  }

  Strings codeFlags(const std::vector<Arch>& list) const {
    if (keepsArchitectures()) return command_.architectureFlags;
    const char* kind = command_.hasLinkTimeOptimization() && !keepsLtoFlag() ? "lto" : "sm";
    Strings flags;
    for (const Arch arch : list) {
      if (arch == command_.shorthandArch && target_.archs.empty()) {
        flags.push_back(
            fmt("-arch={0}_{1}", llvm::is_contained(command_.realArchs, arch) ? "sm" : "compute", arch.str()));
      } else {
        flags.push_back(fmt("-gencode=arch=compute_{0},code={1}_{0}", arch.str(), kind));
      }
    }
    return flags;
  }

  Strings nvccOptionFlags() const {
    Strings flags;
    for (const auto& [name, value] : command_.options) {
      if (name == "compiler-bindir" || (adaptsFlags() && !mayHaveOption(target_.version, name))) continue;
      if (isOneOf(name, {"device-c", "device-w"})) {
        flags.emplace_back(name == "device-c" ? "-rdc=true" : "-rdc=false");
      } else if (isOneOf(name, {"dlink-time-opt", "lto"}) && !keepsLtoFlag()) {
        flags.emplace_back("-rdc=true");
      } else {
        flags.push_back("--" + name + (value.empty() ? "" : "=" + value));
      }
    }
    for (const auto& [name, value] : command_.refusedOptions) appendUnique(flags, fmt("--{0}={1}", name, value));
    if (command_.origin == Origin::Inferred || !command_.usesNvcc)
      llvm::append_values(flags, "--expt-extended-lambda", "--expt-relaxed-constexpr");
    if (!adaptsFlags()) llvm::append_range(flags, command_.unknownFlags);
    for (const std::string& flag : hostFlags(target_.host == Host::Gcc))
      flags.push_back("-Xcompiler=" + withEscapedCommas(flag));
    return flags;
  }

  std::vector<Strings> forNvcc() const {
    Strings shared = {toolset_.compiler, "-ccbin", toolset_.hostCompiler, "-x", "cu"};
    llvm::append_range(shared, preprocessorFlags(true));
    llvm::append_range(shared, nvccOptionFlags());
    std::vector<Arch> list = archs();
    if (depth_ == Depth::Full) {
      llvm::append_range(shared, codeFlags(list));
      shared.emplace_back("-c");
      return {shared};
    }
    if (const auto plain = impliedPlainArch(command_, target_);
        plain && llvm::is_contained(list, *command_.shorthandArch))
      list.push_back(*plain);
    // nvcc writes PTX for one architecture at a time.
    shared.emplace_back("-ptx");
    if (target_.version >= Version{12, 4}) shared.emplace_back("--fdevice-syntax-only");
    std::vector<Strings> commands(std::max<size_t>(list.size(), 1), shared);
    for (auto [words, arch] : llvm::zip(commands, list)) words.push_back("-arch=compute_" + arch.str());
    return commands;
  }

  Strings forWindows() const {
    Strings words = {"cuvet", kWindowsNvccCommand,
                     fmt("--target=nvcc@{0}+msvc@{1}", target_.version.str(), target_.hostVersion.str()), "--"};
    if (command_.language == Language::Cuda) llvm::append_values(words, "-x", "cu");
    llvm::append_range(words, preprocessorFlags(true));
    llvm::append_range(words, nvccOptionFlags());
    llvm::append_range(words, codeFlags(archs()));
    if (depth_ == Depth::Syntax) words.emplace_back("--fdevice-syntax-only");
    llvm::append_values(words, "-c", command_.namedPath());
    return words;
  }

  Strings withClang(Strings mode, const Strings& more) const {
    if (command_.hasRelocatableDeviceCode()) mode.emplace_back("-fgpu-rdc");
    llvm::append_range(mode, more);
    return plain(mode);
  }

  std::vector<Strings> forClang() const {
    Strings mode = {"-x", "cuda", "--cuda-path=" + toolset_.cudaPath, "-Wno-unknown-cuda-version"};
    for (const Arch arch : archs()) mode.push_back("--cuda-gpu-arch=sm_" + arch.str());
    if (depth_ == Depth::Syntax) return {withClang(mode, {"-fsyntax-only"})};
    // Without NVIDIA's fatbinary the two sides cannot be joined, so each is compiled alone.
    if (toolset_.toolkit.compiler.empty())
      return {withClang(mode, {"--cuda-device-only", "-c"}), withClang(mode, {"--cuda-host-only", "-c"})};
    return {withClang(mode, {"-c"})};
  }

  /// Without AMD's device libraries the sides cannot be joined, so each is compiled alone.
  std::vector<Strings> forHip() const {
    const auto modeFor = [&](const std::string& gfx) -> Strings {
      return {"-x",
              "hip",
              "--offload-arch=" + gfx,
              "-nogpulib",
              "--rocm-path=" + toolset_.toolkit.root,
              "--hip-version=" + toolset_.toolkit.version.str()};
    };
    const bool isFull = depth_ == Depth::Full;
    const ArrayRef<std::string> gfxArchs = requestedGfxArchs(command_, target_);
    const Strings onDevice = isFull ? Strings{"--cuda-device-only", "-O1", "-S", "-Xclang", "-emit-obj"}
                                    : Strings{"--cuda-device-only", "-fsyntax-only"};
    std::vector<Strings> commands;
    for (const std::string& gfx : gfxArchs) commands.push_back(withClang(modeFor(gfx), onDevice));
    commands.push_back(withClang(modeFor(gfxArchs.front()), {"--cuda-host-only", isFull ? "-c" : "-fsyntax-only"}));
    return commands;
  }

  const Trace& trace_;
  const CompileCommand& command_;
  const HeaderSearch& search_;
  const Target& target_;
  const Toolset& toolset_;
  Depth depth_;
};

}  // namespace

std::vector<Strings> realCommands(const Trace& trace, const HeaderSearch& search, const Target& target,
                                  const Toolset& toolset, Depth depth) {
  return Writer(trace, search, target, toolset, depth).write();
}

}  // namespace cuvet
