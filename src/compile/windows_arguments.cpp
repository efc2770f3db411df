#include "compile/windows_arguments.h"

#include "build/command_line.h"
#include "facts/name_lists.h"
#include "guards/predefined.h"
#include "toolchains/windows_headers.h"

namespace cuvet {
namespace {

using Mapping = std::pair<StringRef, StringRef>;

/// nvcc's options, each with the words that it becomes. A value follows those that end in a space.
constexpr auto kFrontEndOptions = std::to_array<Mapping>({
    {"extended-lambda", "--extended-lambda"},
    {"expt-extended-lambda", "--extended-lambda"},
    {"expt-relaxed-constexpr", "--relaxed_constexpr"},
    {"device-debug", "--debug_mode"},
    {"disable-warnings", "-w"},
    {"extensible-whole-program", "--partial-link"},
    {"no-host-device-initializer-list", "--no_host_device_initializer_list"},
    {"no-host-device-move-forward", "--no_host_device_move_forward"},
    {"diag-error", "--diag_error "},
    {"diag-warn", "--diag_warn "},
    {"diag-suppress", "--diag_suppress "},
    {"ftemplate-depth", "--pending_instantiations "},
});

constexpr auto kCodeGeneratorOptions = std::to_array<Mapping>({
    {"restrict", "-kernel-params-are-restrict"},
    {"device-debug", "-g -O0"},
    {"maxrregcount", "-maxreg "},
    {"fdevice-syntax-only", "--device-syntax-only"},
});

constexpr auto kAssemblerOptions = std::to_array<Mapping>({
    {"device-debug", "-g --dont-merge-basicblocks --return-at-end"},
    {"maxrregcount", "-maxrregcount "},
    {"extensible-whole-program", "--extensible-whole-program"},
});

/// The kinds of -Werror, each with the front end's names for it.
constexpr auto kPromotedWarnings = std::to_array<Mapping>({
    {"reorder", "out_of_order_ctor_init"},
    {"default-stream-launch", "default_stream_launch"},
    {"missing-launch-bounds", "missing_launch_bounds"},
    {"ext-lambda-captures-this", "this_addr_capture_ext_lambda"},
    {"deprecated-declarations", "deprecated_entity,deprecated_entity_with_custom_message"},
    {"cross-execution-space-call", "h_general_hd_illegal_call,h_general_hd_illegal_call_generic"},
});

void addWords(Strings& words, StringRef text) {
  for (const StringRef word : splitOn(text, ' ')) words.emplace_back(word);
}

void addOptions(Strings& words, const CompileCommand& command, ArrayRef<Mapping> mappings) {
  for (const auto& [name, value] : command.options) {
    const auto* mapping = std::ranges::find(mappings, name, &Mapping::first);
    if (mapping == mappings.end()) continue;
    addWords(words, mapping->second);
    if (mapping->second.ends_with(" ")) words.push_back(value);
  }
}

/// Adds what an option such as -Xptxas hands on.
void addForwarded(Strings& words, const CompileCommand& command, StringRef option) {
  for (const auto& [name, value] : command.options) {
    if (name != option) continue;
    for (const StringRef item : splitOn(StringRef(value).trim('"'), ','))
      llvm::append_range(words, splitCommandLine(item));
  }
}

bool promotesAllWarnings(const CompileCommand& command) { return command.promotesWarning("all-warnings"); }

void addMacros(Strings& words, const Passes& passes, size_t pass) {
  const CompileCommand& command = passes.command();
  const auto define = [&](StringRef name, StringRef value) {
    llvm::append_values(words, fmt("-U{0}", name), fmt("-D{0}={1}", name, value));
  };
  for (const std::string& name : listIn("windows", "of_clang_alone")) words.push_back("-U" + name);
  for (const auto& [name, state] : predefinedMacros(passes[pass], command)) {
    if (state.definition != nullptr) {
      define(name, state.definition->body.front().text);
    } else {
      define(name, name == "__CUDA_ARCH_LIST__" ? archList(passes, pass) : "0");
    }
  }
  if (!command.hasHostFlag("Zc:__cplusplus")) define("__cplusplus", "199711L");
  if (passes[pass].device) define("CUDA_DOUBLE_MATH_FUNCTIONS", "1");
  if (command.has("allow-unsupported-compiler")) define("__NV_NO_HOST_COMPILER_CHECK", "1");
  for (const auto& [name, value] : command.defines)
    words.push_back(value ? fmt("-D{0}={1}", name, *value) : "-U" + name);
}

}  // namespace

Strings preprocessorArguments(const Passes& passes, size_t pass, const Toolset& toolset) {
  const CompileCommand& command = passes.command();
  const Target& target = *passes[pass].target;
  Strings words = {"--target=x86_64-pc-windows-msvc", "-fms-compatibility-version=" + target.hostVersion.str(),
                   fmt("-std=c++{0}", standardOf(command, target))};
  addWords(words, "-x c++ -nostdinc -w -fexceptions -fcxx-exceptions -fno-operator-names -fuse-line-directives");
  // With it, Clang has some habits of the traditional preprocessor.
  if (command.hasHostFlag("Zc:preprocessor")) addWords(words, "-fno-ms-compatibility -fgnuc-version=0");
  addMacros(words, passes, pass);
  // nvcc does not tell its front end of /permissive-. Users report that it brings `and` and `not` all the same.
  words.push_back(fmt("-D__CUVET_HAS_OPERATOR_WORDS={0}", static_cast<int>(standardOf(command, target) >= 20)));
  for (const std::string& folder : command.includeFolders) words.push_back("-I" + folder);
  for (const Strings* folders : {&toolset.toolkit.includeFolders, &command.systemFolders, &toolset.standInFolders}) {
    for (const std::string& folder : *folders) words.push_back("-isystem" + folder);
  }
  llvm::append_values(words, "-include", kWindowsPrelude);
  if (command.hasHostFlag("permissive-")) llvm::append_values(words, "-include", "iso646.h");
  if (command.language == Language::Cuda) llvm::append_values(words, "-include", "cuda_runtime.h");
  for (const std::string& header : command.forcedIncludes) llvm::append_values(words, "-include", header);
  words.push_back(command.namedPath());
  return words;
}

Strings frontEndArguments(const Pass& pass, const CompileCommand& command) {
  const Version host = pass.target->hostVersion;
  Strings words = {fmt("--ms_c++{0}", standardOf(command, *pass.target))};
  if (command.hasRelocatableDeviceCode()) {
    if (!command.has("extensible-whole-program")) words.emplace_back("--device-c");
  } else if (command.valueOf("static-global-template-stub") != "false") {
    words.emplace_back("--static-host-stub");
  }
  addWords(words, fmt("--microsoft_version={0} --msvc_target_version={0}", (100 * host.major) + host.minor));
  addWords(words, "--compiler_bindir . --sdk_dir . --display_error_number --allow_managed");
  llvm::append_values(words, "--orig_src_file_name", llvm::sys::path::filename(command.namedPath()).str());
  if (promotesAllWarnings(command)) words.emplace_back("--promote_warnings");
  for (const auto& [kind, names] : kPromotedWarnings) {
    if (!promotesAllWarnings(command) && command.promotesWarning(kind))
      llvm::append_values(words, "--diag_error", names.str());
  }
  addOptions(words, command, kFrontEndOptions);
  addForwarded(words, command, "cudafe-options");
  if (!pass.arch) {
    addWords(words, "--m64 --parse_templates");
    return words;
  }
  addWords(words, fmt("-arch compute_{0} -m64 --no-version-ident -fmad=1 -tused", pass.arch->str()));
  addWords(words, command.has("use_fast_math") ? "-ftz=1 -prec_div=0 -prec_sqrt=0 -fast-math --gen_div_approx_ftz"
                                               : "-ftz=0 -prec_div=1 -prec_sqrt=1");
  addOptions(words, command, kCodeGeneratorOptions);
  addForwarded(words, command, "cicc-options");
  return words;
}

Strings assemblerArguments(Arch arch, const CompileCommand& command) {
  Strings words = {"-arch=sm_" + arch.str(), "-m64"};
  if (promotesAllWarnings(command)) words.emplace_back("--warning-as-error");
  if (command.hasRelocatableDeviceCode() && !command.has("extensible-whole-program"))
    words.emplace_back("--compile-only");
  addOptions(words, command, kAssemblerOptions);
  addForwarded(words, command, "ptxas-options");
  return words;
}

}  // namespace cuvet
