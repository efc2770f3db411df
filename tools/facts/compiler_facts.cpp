#include "compiler_facts.h"

#include <re2/re2.h>

#include "build/nvcc_options.h"
#include "reading.h"
#include "support/files.h"
#include "support/process.h"
#include "toolchains/probe.h"

namespace cuvet {
namespace {

Strings allMatches(const std::string& text, const char* pattern) {
  Strings matches;
  const RE2 expression(pattern);
  re2::StringPiece rest(text);
  for (std::string match; RE2::FindAndConsume(&rest, expression, &match);) appendUnique(matches, match);
  return matches;
}

std::string ptxasOf(const Toolchain& toolkit) { return joinPath(toolkit.root, "bin/ptxas"); }

/// Help texts list architectures that the tools then refuse, so each is tried.
Expected<Strings> acceptedArchs(const Toolchain& toolkit) {
  auto help = outputOf({ptxasOf(toolkit), "--help"}, kProbeSeconds);
  if (!help) return help.takeError();
  Strings archs = allMatches(*help, R"('sm_(\d+[af]?)')");
  llvm::erase_if(archs, [&](const std::string& arch) {
    const Strings command = {toolkit.compiler, "--dryrun", "-c", "-x", "cu", "/dev/null", "-arch=sm_" + arch};
    return !toolkit.compiler.empty() && !llvm::expectedToOptional(outputOf(command, kProbeSeconds));
  });
  return archs;
}

Error addHostLimits(const Toolchain& toolkit, std::set<std::string>& facts) {
  struct Probe {
    const char* host;
    int first;
    int last;
    const char* macros;
  };
  for (const Probe& probe :
       {Probe{"gcc", 5, 30, "-D__GNUC__={0}"}, Probe{"clang", 5, 40, "-D__GNUC__=4 -D__clang__ -D__clang_major__={0}"},
        Probe{"msvc", 1900, 1999, "-D_WIN32 -D_MSC_VER={0}"}}) {
    std::vector<int> allowed;
    for (int version = probe.first; version <= probe.last; ++version) {
      ReadingRequest request{{.cuda = false,
                              .toolkitFolders = toolkit.includeFolders,
                              .arguments = {"-undef", "-U__GNUC__", "-U__clang__", "-nostdinc", "-D__CUDACC__"}},
                             toolkit.includeFolders,
                             {"crt/host_config.h"},
                             /*macrosOnly=*/true};
      const std::string macros = fmt(probe.macros, version);
      llvm::append_range(request.dialect.arguments,
                         llvm::map_range(splitOn(macros, ' '), [](StringRef word) { return word.str(); }));
      auto reading = readHeaders(request);
      if (!reading) return reading.takeError();
      if (reading->filesWithErrorDirective.empty()) allowed.push_back(version);
    }
    if (allowed.empty() || allowed.back() == probe.last)
      return failure("host_config.h gave no limit for {0}", probe.host);
    const auto spell = [](int version) {
      return version > 1000 ? Version{version / 100, version % 100}.str() : std::to_string(version);
    };
    facts.insert(fmt("{0}\t{1}..{2}", probe.host, allowed.front() == probe.first ? "" : spell(allowed.front()),
                     spell(allowed.back())));
  }
  return Error::success();
}

Error addNvccFacts(const Toolchain& toolkit, std::set<std::string>& facts) {
  auto help = outputOf({toolkit.compiler, "--help"}, kProbeSeconds);
  if (!help) return help.takeError();
  auto plan = outputOf({toolkit.compiler, "--dryrun", "-c", "-x", "cu", "/dev/null"}, kProbeSeconds);
  if (!plan) return plan.takeError();
  facts.insert("default-arch\t" + firstMatch(*plan, R"(-D__CUDA_ARCH__=(\d+)0)").value_or(""));
  for (const std::string& standard : allMatches(*help, R"('c\+\+(\d\d)')")) facts.insert("standard\t" + standard);
  // Some options work without being in the help, so every option that any release lists is tried.
  std::set<std::string> listed;
  for (const std::string& option : allMatches(*help, R"((?m)^--([\w-]+))")) listed.insert(option);
  for (const NvccOption& option : nvccOptions()) {
    if (listed.contains(option.name.str())) continue;
    auto attempt = runProcess({toolkit.compiler, "--dryrun", "--" + option.name.str()}, kProbeSeconds);
    if (!attempt) return attempt.takeError();
    if (!StringRef(attempt->output).contains("Unknown option")) listed.insert(option.name.str());
  }
  for (const std::string& option : listed) facts.insert("option\t" + option);
  return Error::success();
}

constexpr const char* kRegisters =
    ".reg .pred p<4>; .reg .b8 c<4>; .reg .b16 h<8>; .reg .b32 r<40>; .reg .b64 d<8>; .reg .f32 f<40>; .reg .f64 x<8>;";

/// Each sample is tried alone, since ptxas may blame the wrong line.
Expected<bool> assembles(const Toolchain& toolkit, StringRef version, StringRef arch, StringRef sample) {
  const std::string module = fmt(".version {0} .target sm_{1} .address_size 64\n.entry probe() {{ {2} {3} ret; }\n",
                                 version, arch, kRegisters, sample);
  auto result =
      runProcess({ptxasOf(toolkit), "-O0", "-arch=sm_" + arch.str(), "--input-as-string", module, "-o", "/dev/null"},
                 kProbeSeconds);
  if (!result) return result.takeError();
  return result->succeeded();
}

/// The newest PTX version that this ptxas reads, which is the one that its nvcc writes.
Expected<std::string> ptxVersion(const Toolchain& toolkit) {
  auto result = runProcess({ptxasOf(toolkit), "--input-as-string", ".version 99.9\n.target sm_80\n"}, kProbeSeconds);
  if (!result) return result.takeError();
  if (auto version = firstMatch(result->output, R"(current version is '(\d+\.\d+)')")) return *version;
  return failure("ptxas did not tell its PTX version: {0}", result->output);
}

}  // namespace

Error readCompilerFacts(const Toolchain& toolkit, Tables& tables) {
  std::set<std::string>& facts = tables["compiler"];
  auto archs = acceptedArchs(toolkit);
  if (!archs) return archs.takeError();
  for (const std::string& arch : *archs) facts.insert("arch\t" + arch);
  auto version = ptxVersion(toolkit);
  if (!version) return version.takeError();
  facts.insert("ptx\t" + *version);
  if (Error error = addHostLimits(toolkit, facts)) return error;
  if (toolkit.compiler.empty()) return Error::success();
  return addNvccFacts(toolkit, facts);
}

Error readPtxFacts(const Toolchain& toolkit, const std::string& probes, Tables& tables) {
  auto text = readText(probes);
  if (!text) return text.takeError();
  auto version = ptxVersion(toolkit);
  if (!version) return version.takeError();
  for (StringRef arch : tables["compiler"]) {
    if (!arch.consume_front("arch\t")) continue;
    for (const StringRef line : splitOn(*text, '\n')) {
      if (line.starts_with("#")) continue;
      const auto [key, sample] = line.split(' ');
      auto isAccepted = assembles(toolkit, *version, arch, sample);
      if (!isAccepted) return isAccepted.takeError();
      if (*isAccepted) tables["ptx"].insert(fmt("{0}\t{1}", key, arch));
    }
    if (!tables["ptx"].contains("mov\t" + arch.str())) return failure("ptxas accepts nothing for sm_{0}", arch);
  }
  return Error::success();
}

}  // namespace cuvet
