#include "build/flag_parser.h"

#include <array>

#include <llvm/Support/Path.h>

#include "build/nvcc_values.h"
#include "support/files.h"

namespace cuvet {
namespace {

using Role = NvccOption::Role;
using Takes = NvccOption::Takes;

constexpr unsigned kOptionsFileLimit = 100;
constexpr const char* kPerThreadMacro = "CUDA_API_PER_THREAD_DEFAULT_STREAM";

/// nvcc splits lists at commas that are neither escaped nor in double quotes.
Strings splitList(StringRef list) {
  Strings items(1);
  bool quoted = false;
  for (size_t index = 0; index < list.size(); ++index) {
    quoted ^= list[index] == '"';
    if (list.substr(index).starts_with("\\,")) {
      items.back() += list[++index];
    } else if (list[index] == ',' && !quoted) {
      items.emplace_back();
    } else {
      items.back() += list[index];
    }
  }
  llvm::erase(items, "");
  return items;
}

/// The option that `flag` names, and the value that is joined to it.
std::pair<const NvccOption*, std::optional<StringRef>> lookUp(StringRef flag) {
  const bool isLong = flag.consume_front("--");
  if (!isLong && !flag.consume_front("-")) return {};
  const auto [name, value] = flag.split('=');
  for (const NvccOption& option : nvccOptions()) {
    if (name == (isLong ? option.name : option.shortName))
      return {&option, flag.contains('=') ? std::optional(value) : std::nullopt};
  }
  for (const NvccOption& option : nvccOptions()) {
    if (isLong || option.takes == Takes::None || option.shortName.size() != 1 || !flag.starts_with(option.shortName))
      continue;
    // Letters that begin host flags too, as in -march and -Ofast, take only a number this way.
    const bool takesWords = StringRef("DUILlox").contains(option.shortName);
    if (takesWords || llvm::all_of(flag.drop_front(), llvm::isDigit)) return {&option, flag.drop_front()};
  }
  return {};
}

/// A flag of GCC, Clang or MSVC whose value may be joined to it or be the next word.
struct HostOption {
  StringRef prefix;
  Role role;
};

constexpr auto kHostOptions = std::to_array<HostOption>({
    {"-D", Role::Define},
    {"-U", Role::Undefine},
    {"-I", Role::Include},
    {"-iquote", Role::Include},
    {"-isystem", Role::SystemInclude},
    {"-idirafter", Role::SystemInclude},
    {"-external:I", Role::SystemInclude},
    {"-imsvc", Role::SystemInclude},
    {"-include-pch", Role::Output},
    {"-include", Role::ForcedInclude},
    {"-FI", Role::ForcedInclude},
    {"-std=", Role::Standard},
    {"-std:", Role::Standard},
    {"--std=", Role::Standard},
    {"-x", Role::Language},
    {"--cuda-gpu-arch=", Role::Architecture},
    {"--offload-arch=", Role::Architecture},
    {"--amdgpu-target=", Role::Architecture},
    {"--rocm-path=", Role::Output},
    {"--hip-path=", Role::Output},
    {"--cuda-path=", Role::Output},
    {"-MF", Role::Output},
    {"-MT", Role::Output},
    {"-MQ", Role::Output},
    {"-Xclang", Role::Output},
    {"-Xlinker", Role::Output},
    {"-L", Role::Output},
    {"-l", Role::Output},
    {"-o", Role::Output},
});

bool isSourceFile(StringRef word) {
  return languageOf(word) && !word.starts_with("-") &&
         !startsWithAny(word, {"/Fo", "/Fd", "/D", "/FI", "/Tp", "/Tc", "/Yc"});
}

/// `/EHsc` as opposed to `/home/me/a.o`.
bool isMsvcFlag(StringRef word) {
  return word.starts_with("/") && !word.drop_front().split(':').first.contains('/') && !isFile(word);
}

/// A file that is named among the flags, and is neither a source by its extension nor for the linker.
bool isOtherInput(StringRef word) {
  if (word.starts_with("-") || isMsvcFlag(word) ||
      (startsWithAny(word, {"/I", "/D", "/F", "/T", "/Y"}) && !isFile(word)))
    return false;
  return !isOneOf(llvm::sys::path::extension(word), {"", ".o", ".obj", ".a", ".lib", ".so"});
}

}  // namespace

Expected<Strings> FlagParser::parse(ArrayRef<std::string> flags) {
  Words rest(flags.begin(), flags.end());
  Strings otherInputs;
  while (!rest.empty()) {
    const std::string flag = std::move(rest.front());
    rest.pop_front();
    if (flag.starts_with("@")) {
      if (Error error = readOptionsFile(flag.substr(1), rest)) return error;
    } else if (isSourceFile(flag) || (flag.starts_with("/") && languageOf(flag) && isFile(flag))) {
      sources_.push_back(resolve_(flag, command_.directory));
    } else if (isOtherInput(flag)) {
      otherInputs.push_back(resolve_(flag, command_.directory));
    } else if (Error error = command_.usesNvcc ? parseNvccFlag(flag, rest) : parseHostFlag(flag, rest)) {
      return error;
    }
  }
  // `-x` makes a source of a file of any name, and nvcc takes it after the file too.
  for (const std::string& input : otherInputs) {
    if (language_ && (isHeaderFile(input) || (sources_.empty() && isFile(input)))) sources_.push_back(input);
  }
  if (shorthandArch_) appendUnique(command_.virtualArchs, *shorthandArch_);
  if (shorthandArch_ && impliesCode_ && !hasCodeOption_) appendUnique(command_.realArchs, *shorthandArch_);
  if (shorthandArch_ && !hasCodeOption_) command_.shorthandArch = shorthandArch_;
  if (command_.valueOf("default-stream") == "per-thread" && !command_.definesMacro(kPerThreadMacro))
    command_.defines.push_back({kPerThreadMacro, "1"});
  if (language_) command_.language = *language_;
  // CMake has nvcc pass on what it does not know, so those flags are the host compiler's.
  if (command_.forwardsUnknownFlags()) {
    const auto isForwarded = [](StringRef flag) { return flag.starts_with("-"); };
    llvm::copy_if(command_.unknownFlags, std::back_inserter(command_.hostFlags), isForwarded);
    llvm::erase_if(command_.unknownFlags, isForwarded);
  }
  return sources_;
}

Error FlagParser::parseNvccFlag(const std::string& flag, Words& rest) {
  const auto [option, joined] = lookUp(flag);
  if (option == nullptr) {
    if (flag.starts_with("-") || isMsvcFlag(flag)) command_.unknownFlags.push_back(flag);
    return Error::success();
  }
  std::string value = joined.value_or("").str();
  if (option->takes != Takes::None && !joined) {
    if (rest.empty()) return failure("{0} needs a value", flag);
    value = std::move(rest.front());
    rest.pop_front();
  }
  if (option->role == Role::Architecture)
    command_.architectureFlags.push_back(fmt("{0}={1}", StringRef(flag).split('=').first, value));
  if (expectationIfRefused(option->name, value)) command_.refusedOptions.push_back({option->name.str(), value});
  if (option->takes != Takes::List || option->role == Role::Other)
    return apply(option->role, option->name, value, rest);
  for (const std::string& item : splitList(value)) {
    if (Error error = apply(option->role, option->name, item, rest)) return error;
  }
  return Error::success();
}

bool FlagParser::takeMsvcFlag(const std::string& flag, Words& rest) {
  const StringRef name = StringRef(flag).drop_front();
  if (isOneOf(name, {"MT", "MTd"})) {
    command_.hostFlags.push_back(flag);
    return true;
  }
  if (isOneOf(name, {"Fo:", "Fd:"}) && !rest.empty()) rest.pop_front();
  if (startsWithAny(name, {"Tp", "Tc"})) {
    language_ = name.starts_with("Tp") ? Language::Cxx : Language::C;
    if (name.size() > 2) rest.push_front(name.drop_front(2).str());
  }
  return startsWithAny(name, {"Fo", "Fd", "Tp", "Tc"});
}

Error FlagParser::parseHostFlag(const std::string& flag, Words& rest) {
  if (flag.starts_with("@")) return readOptionsFile(flag.substr(1), rest);
  const bool slashed = flag.starts_with("/") && (command_.writtenOnWindows || command_.usesNvcc || isMsvcFlag(flag));
  if (!slashed && !flag.starts_with("-")) return Error::success();
  const std::string dashed = "-" + flag.substr(1);
  const bool isForMsvc = slashed || isOneOf(programName(command_.compiler), {"cl", "clang-cl"}) ||
                         (command_.usesNvcc && command_.writtenOnWindows);
  if (isForMsvc && takeMsvcFlag(flag, rest)) return Error::success();
  for (const HostOption& option : kHostOptions) {
    if (!dashed.starts_with(option.prefix) || dashed.starts_with("-openmp")) continue;
    std::string value = dashed.substr(option.prefix.size());
    if (value.empty() && !rest.empty()) {
      value = std::move(rest.front());
      rest.pop_front();
    }
    return apply(option.role, "", value, rest);
  }
  if (isOneOf(dashed, {"-fgpu-rdc", "-fcuda-rdc"})) {
    command_.options.push_back({"relocatable-device-code", "true"});
  } else if (!isOneOf(dashed, {"-c", "-S", "-E", "-MMD", "-MP", "-showIncludes"}) &&
             (dashed != "-MD" || command_.writtenOnWindows)) {
    command_.hostFlags.push_back(flag);
  }
  return Error::success();
}

Error FlagParser::apply(Role role, StringRef name, StringRef value, Words& rest) {
  const auto path = [&] { return resolve_(value.trim('"'), command_.directory); };
  switch (role) {
    case Role::Define:
      command_.defines.push_back(
          {value.split('=').first.str(), value.contains('=') ? value.split('=').second.str() : "1"});
      break;
    case Role::Undefine:
      command_.defines.push_back({value.str(), std::nullopt});
      break;
    case Role::Include:
      appendUnique(command_.includeFolders, path());
      break;
    case Role::SystemInclude:
      appendUnique(command_.systemFolders, path());
      break;
    case Role::ForcedInclude:
      command_.forcedIncludes.push_back(isFile(path()) ? path() : value.str());
      break;
    case Role::Language:
      if (isOneOf(value, {"cu", "cuda", "hip"})) language_ = Language::Cuda;
      if (isOneOf(value, {"c", "c++"})) language_ = value == "c" ? Language::C : Language::Cxx;
      break;
    case Role::Standard:
      return applyStandard(value);
    case Role::Architecture:
      return applyArchitecture(name, value);
    case Role::HostFlags: {
      const Strings words = splitCommandLine(value.trim("\" "));
      for (Words pending(words.begin(), words.end()); !pending.empty();) {
        const std::string flag = std::move(pending.front());
        pending.pop_front();
        if (Error error = parseHostFlag(flag, pending)) return error;
      }
      break;
    }
    case Role::OptionsFile:
      return readOptionsFile(value, rest);
    case Role::HostCompiler:
    case Role::Other:
      command_.options.push_back({name.str(), value.str()});
      break;
    case Role::Output:
      break;
  }
  return Error::success();
}

Error FlagParser::applyStandard(StringRef value) {
  if (!value.contains("++")) return Error::success();
  const StringRef year = value.split("++").second;
  static const std::map<StringRef, int> kDrafts = {{"98", 3},  {"0x", 11}, {"1y", 14}, {"1z", 17},
                                                   {"2a", 20}, {"2b", 23}, {"2c", 26}, {"latest", 23}};
  if (const auto draft = kDrafts.find(year); draft != kDrafts.end()) {
    command_.standard = draft->second;
  } else if (year.getAsInteger(10, command_.standard) ||
             !llvm::is_contained({3, 11, 14, 17, 20, 23, 26}, command_.standard)) {
    return failure("'{0}' is not a C++ standard", value);
  }
  return Error::success();
}

Error FlagParser::applyArchitecture(StringRef option, StringRef value) {
  if (isOneOf(value, {"all", "all-major", "native"})) {
    command_.archKeyword = value.str();
    return Error::success();
  }
  std::string plain = value.str();
  llvm::erase_if(plain, [](char c) { return StringRef("[]\"'\\ ").contains(c); });
  for (StringRef item : splitOn(plain, ',')) {
    if (item.starts_with("gfx")) {
      appendUnique(command_.gfxArchs, item.split(':').first.str());
      continue;
    }
    const bool isVirtual = item.consume_front("arch=") || option.empty();
    item.consume_front("code=");
    const auto arch = Arch::parse(item);
    if (!arch || !item.contains('_')) return failure("'{0}' is not an architecture such as sm_80 or compute_80", item);
    if (option == "gpu-architecture") {
      shorthandArch_ = arch;
      impliesCode_ = !item.starts_with("compute_");
      continue;
    }
    if (isVirtual) appendUnique(command_.virtualArchs, *arch);
    hasCodeOption_ |= option == "gpu-code";
    if (!item.starts_with("compute_")) appendUnique(command_.realArchs, *arch);
  }
  return Error::success();
}

Error FlagParser::readOptionsFile(StringRef path, Words& rest) {
  if (++optionsFilesRead_ > kOptionsFileLimit)
    return failure("more than {0} options files; does {1} name itself?", kOptionsFileLimit, path);
  auto text = readText(resolve_(path, command_.directory));
  if (!text) return text.takeError();
  const Strings words = splitCommandLine(*text);
  rest.insert(rest.begin(), words.begin(), words.end());
  return Error::success();
}

}  // namespace cuvet
