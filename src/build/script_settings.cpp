#include "build/script_settings.h"

#include <re2/re2.h>

#include "build/cmake_lexer.h"
#include "build/nvcc_options.h"
#include "support/files.h"

namespace cuvet {
namespace {

constexpr StringRef kArchitectures = "CMAKE_CUDA_ARCHITECTURES";

bool isCmake(StringRef path) {
  return path.ends_with_insensitive("/CMakeLists.txt") || path.ends_with_insensitive(".cmake");
}

class ScriptReader {
 public:
  explicit ScriptReader(const std::string& root) : topScript_(joinPath(root, "CMakeLists.txt")) {}

  Error read(const SourceFile& script) {
    script_ = &script;
    if (!isCmake(script.path)) {
      for (const StringRef line : splitOn(script.text, '\n')) readFlags(line.split('#').first);
      return Error::success();
    }
    auto commands = lexCmake(script.text);
    if (!commands) return commands.takeError();
    for (const CmakeCommand& command : *commands) readCommand(command);
    return Error::success();
  }

  ScriptSettings finish() && {
    const bool isSettled = enablesCuda_ && mentionsOfArchitectures_ == 1 && settings.problems.empty();
    for (auto& setting : settings.architectures) setting.isFixed &= isSettled;
    if (!isSettled) settings.architectureList.reset();
    return std::move(settings);
  }

  ScriptSettings settings;

 private:
  StringRef textOf(const CmakeArgument& argument) const {
    return StringRef(script_->text).substr(argument.offset, argument.length);
  }

  /// Calls `visit` with the first group of each match in `text`, which is a part of the script.
  void forEachMatch(StringRef text, const RE2& pattern, llvm::function_ref<void(StringRef, const Location&)> visit) {
    re2::StringPiece rest(text.data(), text.size());
    for (re2::StringPiece match; RE2::FindAndConsume(&rest, pattern, &match);)
      visit({match.data(), match.size()}, script_->locate(match.data() - script_->text.data(), match.size()));
  }

  void readFlags(StringRef text, bool areLinksFixed = false) {
    static const RE2 kArchitecture(R"((?:-arch|-architecture|\barch|\bcode)[= ]+\W{0,3}((?:sm|compute)_\d+[af]?)\b)",
                                   RE2::Latin1);
    static const RE2 kStandard(R"(-std[= ]c\+\+(\d\d)\b)", RE2::Latin1);
    static const RE2 kLibrary(R"((?:(?:^|[\s"'=;])-l|\bCUDA::)(\w+))", RE2::Latin1);
    // A name of one word may be any program's.
    static const RE2 kOption(R"((?:^|[\s"'=;:])--?([A-Za-z]\w+(?:-\w+)+))", RE2::Latin1);
    forEachMatch(text, kArchitecture, [&](StringRef name, const Location& place) {
      if (const auto arch = Arch::parse(name)) settings.architectures.push_back({*arch, place});
    });
    forEachMatch(text, kLibrary, [&](StringRef name, const Location& place) {
      settings.libraries.push_back({name.str(), place, areLinksFixed});
    });
    forEachMatch(text, kOption, [&](StringRef name, const Location& place) {
      const auto* option = llvm::find_if(
          nvccOptions(), [&](const NvccOption& one) { return one.name == name || one.shortName == name; });
      if (option != nvccOptions().end()) settings.options.push_back({option->name.str(), place});
    });
    // Any other may be the host compiler's.
    if (text.contains_insensitive("nvcc")) readStandards(text, kStandard);
  }

  void readStandards(StringRef text, const RE2& pattern) {
    forEachMatch(text, pattern, [&](StringRef year, const Location& place) {
      settings.standards.push_back({std::stoi(year.str()), place});
    });
  }

  void readCommand(const CmakeCommand& command) {
    const ArrayRef<CmakeArgument> arguments = command.arguments;
    if (arguments.empty() || isOneOf(command.name, {"message", "option"})) return;
    const Strings items = command.items(0);
    const auto namesArchitectures = [](StringRef item) { return item.ends_with("CUDA_ARCHITECTURES"); };
    mentionsOfArchitectures_ += llvm::count_if(items, namesArchitectures);
    enablesCuda_ |= isOneOf(command.name, {"project", "enable_language"}) && llvm::is_contained(items, "CUDA");
    definesCudaTarget_ |= isOneOf(command.name, {"add_library", "include"}) &&
                          containsAny(StringRef(items.empty() ? "" : items.front()).lower(), {"cuda::", "nvtx"});
    // These test for a flag or take it out.
    if (isOneOf(command.name, {"if", "elseif"}) ||
        startsWithAny(arguments.front().value, {"REMOVE_", "REPLACE", "REGEX", "FILTER"}))
      return;
    for (const auto [index, argument] : llvm::enumerate(arguments)) {
      static const RE2 kYear(R"re(^"?(\d\d)"?$)re", RE2::Latin1);
      const ArrayRef<CmakeArgument> values = arguments.drop_front(index + 1);
      if (namesArchitectures(argument.value)) readArchitectures(values, isUnconditionalSet(command));
      if (argument.value.ends_with("CUDA_STANDARD") && !values.empty()) readStandards(textOf(values.front()), kYear);
      readFlags(textOf(argument), isUnconditionalLink(command) && argument.value.starts_with("CUDA::"));
    }
    if (isUnconditionalSet(command) && enablesCuda_) noteArchitectureList(command);
  }

  bool isUnconditionalLink(const CmakeCommand& command) const {
    return script_->path == topScript_ && command.name == "target_link_libraries" && !command.isInBlock &&
           !definesCudaTarget_;
  }

  void noteArchitectureList(const CmakeCommand& command) {
    static const RE2 kEnd(R"(\s*\)[ \t]*(?:#[^\[\n][^\n]*)?\r?\n)", RE2::Latin1);
    const CmakeArgument& last = command.arguments.back();
    re2::StringPiece rest(script_->text);
    rest.remove_prefix(last.offset + last.length);
    if (RE2::Consume(&rest, kEnd))
      settings.architectureList = {command.items(1), static_cast<unsigned>(script_->text.size() - rest.size())};
  }

  bool isUnconditionalSet(const CmakeCommand& command) const {
    const auto defersToUser = [](const CmakeArgument& one) { return isOneOf(one.value, {"CACHE", "PARENT_SCOPE"}); };
    return script_->path == topScript_ && command.name == "set" && !command.isInBlock &&
           command.arguments.front().value == kArchitectures && llvm::none_of(command.arguments, defersToUser);
  }

  /// Up to the next keyword or property.
  void readArchitectures(ArrayRef<CmakeArgument> values, bool areFixed) {
    static const RE2 kList(R"((?:(?:\d+[af]?(?:-real|-virtual)?|\$\{\w+\});?)+)", RE2::Latin1);
    static const RE2 kNumber(R"(\b(\d+[af]?)\b)", RE2::Latin1);
    for (const CmakeArgument& value : values) {
      if (!RE2::FullMatch(value.value, kList)) return;
      forEachMatch(textOf(value), kNumber, [&](StringRef number, const Location& place) {
        const auto arch = Arch::parse(number);
        if (!arch) return;
        settings.architectures.push_back({*arch, place, areFixed});
      });
    }
  }

  std::string topScript_;
  const SourceFile* script_ = nullptr;
  bool enablesCuda_ = false;
  /// Whether it may supply a target of CMake's that the toolkit lacks.
  bool definesCudaTarget_ = false;
  ptrdiff_t mentionsOfArchitectures_ = 0;
};

}  // namespace

ScriptSettings readScripts(ArrayRef<std::string> paths, const std::string& root, SourceFiles& files) {
  ScriptReader reader(root);
  for (const std::string& path : paths) {
    auto script = files.get(path);
    if (Error error = script ? reader.read(*script) : script.takeError())
      reader.settings.problems.emplace_back(path, toString(std::move(error)));
  }
  return std::move(reader).finish();
}

}  // namespace cuvet
