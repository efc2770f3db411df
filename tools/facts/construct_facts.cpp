#include "construct_facts.h"

#include <clang/Basic/Builtins.h>
#include <clang/Basic/IdentifierTable.h>
#include <clang/Basic/LangOptions.h>

#include "facts/constructs.h"
#include "facts/limits.h"
#include "probing.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/install.h"
#include "toolchains/store.h"

namespace cuvet {
namespace {

constexpr unsigned kCompileSeconds = 300;

struct ConstructProbe : Probe {
  std::string construct;
  /// Plain C++, which GCC is asked about too.
  bool isForHost = false;
  Arch arch{80};
};

Expected<std::vector<ConstructProbe>> readProbes(const std::string& path) {
  auto text = readText(path);
  if (!text) return text.takeError();
  std::vector<ConstructProbe> probes;
  size_t number = 0;
  for (const StringRef line : llvm::split(*text, '\n')) {
    ++number;
    if (line.empty() || line.starts_with("#")) continue;
    auto [construct, sample] = line.split(' ');
    const bool isForHost = construct.consume_front("c++:");
    const Arch arch = Arch::parse(construct.rsplit("-on-").second).value_or(Arch{80});
    probes.push_back({{number, sample.str()}, construct.str(), isForHost, arch});
  }
  return probes;
}

/// The command that compiles CUDA, or C++ if it is GCC, without its GPU and its files.
Expected<Strings> commandOf(const Toolchain& compiler) {
  if (compiler.kind == ToolchainKind::Gcc) return Strings{compiler.compiler, "-c", "-xc++", "-std=gnu++17", "-w"};
  if (compiler.kind == ToolchainKind::Cuda) {
    const ReleaseLimits& limits = limitsOf(compiler.version.release());
    if (compiler.compiler.empty() || !limits.gcc.last) return failure("{0} has no nvcc with facts", compiler.name());
    auto host = installToolchain({ToolchainKind::Gcc, *limits.gcc.last});
    if (!host) return host.takeError();
    return Strings{compiler.compiler,  "-c", "-x", "cu", "-std=c++17", "-w", "-ccbin", host->compiler,
                   "--extended-lambda"};
  }
  // The newest release that every Clang from 16 on can read.
  auto toolkit = installToolchain({ToolchainKind::Cuda, {12, 9}}, {"curand"});
  auto view = toolkit ? viewForClang(*toolkit) : toolkit.takeError();
  if (!view) return view.takeError();
  return Strings{compiler.compiler,
                 "-c",
                 "-xcuda",
                 "-std=c++17",
                 "-w",
                 "-O2",
                 "-ferror-limit=0",
                 "-fno-spell-checking",
                 "--cuda-path=" + *view,
                 "-isystem" + *view + "/include"};
}

Strings forArch(Strings command, const Toolchain& compiler, Arch arch) {
  if (compiler.kind == ToolchainKind::Cuda) command.push_back("-arch=sm_" + arch.str());
  if (compiler.kind == ToolchainKind::Clang) command.push_back("--cuda-gpu-arch=sm_" + arch.str());
  return command;
}

Error addSamples(const Toolchain& compiler, const Strings& command, ArrayRef<ConstructProbe> probes,
                 std::set<std::string>& constructs) {
  std::map<Arch, Batch> byArch;
  for (const ConstructProbe& probe : probes) {
    if (compiler.kind == ToolchainKind::Gcc && !probe.isForHost) continue;
    if (compiler.kind == ToolchainKind::Cuda && !limitsOf(compiler.version.release()).accepts(probe.arch)) continue;
    byArch[probe.arch].push_back(&probe);
  }
  Batch refused;
  for (const auto& [arch, batch] : byArch) {
    auto more = refusedBy({.command = forArch(command, compiler, arch), .inDeviceCode = true}, batch);
    if (!more) return more.takeError();
    llvm::append_range(refused, *more);
  }
  std::map<std::string, bool> isAlwaysRefused;
  for (const ConstructProbe& probe : probes)
    isAlwaysRefused.try_emplace(probe.construct, true).first->second &= llvm::is_contained(refused, &probe);
  for (const auto& [construct, isRefused] : isAlwaysRefused) {
    if (isRefused) constructs.insert(construct);
  }
  return Error::success();
}

/// Those that cuvet's parser knows for every processor, and so lets pass.
std::set<std::string> builtinsOfParser() {
  clang::LangOptions language;
  Strings includes;
  clang::LangOptions::setLangDefaults(language, clang::Language::CXX, llvm::Triple("x86_64-linux-gnu"), includes);
  clang::IdentifierTable identifiers(language);
  clang::Builtin::Context().initializeBuiltins(identifiers, language);
  std::set<std::string> names;
  for (const auto& identifier : identifiers) {
    if (identifier.getKey().starts_with("__builtin_")) names.insert(identifier.getKey().str());
  }
  return names;
}

/// nvcc stops at 100 errors, so the names that drew one are dropped and the rest tried again.
Error addBuiltins(Strings command, std::set<std::string>& constructs) {
  auto scratch = TemporaryFolder::create();
  if (!scratch) return scratch.takeError();
  llvm::append_values(command, *scratch / "probes", "-o", *scratch / "out");
  std::set<std::string> names = builtinsOfParser();
  for (size_t before = 0; before != names.size();) {
    before = names.size();
    std::string text = "#ifdef __CUDACC__\n#define BOTH __host__ __device__\n#else\n#define BOTH\n#endif\n";
    for (const std::string& name : names)
      text += fmt("#line 1 \"probe:{0}\"\nBOTH inline void probe{0}() {{ {0}(); }\n", name);
    if (Error error = writeAtomically(*scratch / "probes", text)) return error;
    auto result = runProcess(command, kCompileSeconds);
    if (!result) return result.takeError();
    for (const StringRef line : splitOn(result->output, '\n')) {
      const auto name = firstMatch(line, R"(^probe:(\w+).*error: )");
      if (!name) continue;
      names.erase(*name);
      if (containsAny(line, {"is undefined", "was not declared", "undeclared", "unknown builtin"}))
        constructs.insert(callOf(*name));
    }
  }
  return Error::success();
}

Error addGpus(const Toolchain& clang, std::set<std::string>& constructs) {
  std::set<Arch> archs;
  for (const Version release : knownReleases())
    archs.insert(limitsOf(release).archs.begin(), limitsOf(release).archs.end());
  for (const Arch arch : archs) {
    auto result = runProcess(
        forArch({clang.compiler, "-###", "-c", "-xcuda", "-nocudainc", "-nocudalib", "/dev/null"}, clang, arch),
        kCompileSeconds);
    if (!result) return result.takeError();
    if (StringRef(result->output).contains_insensitive("unsupported CUDA gpu architecture"))
      constructs.insert(compilingFor(arch));
  }
  return Error::success();
}

}  // namespace

Expected<Tables> readConstructs(const Toolchain& compiler, const std::string& probesPath) {
  auto probes = readProbes(probesPath);
  if (!probes) return probes.takeError();
  auto command = commandOf(compiler);
  if (!command) return command.takeError();
  std::set<std::string> refused;
  if (Error error = addSamples(compiler, *command, *probes, refused)) return error;
  if (refused.contains("sound-code")) return failure("{0} refuses sound code", shellQuoted(*command));
  if (Error error = addBuiltins(forArch(*command, compiler, {80}), refused)) return error;
  if (compiler.kind == ToolchainKind::Clang) {
    if (Error error = addGpus(compiler, refused)) return error;
  }
  return Tables{{"rejected", std::move(refused)}};
}

}  // namespace cuvet
