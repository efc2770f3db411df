#include "jobs/port/cmake_scripts.h"

#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "build/cmake_lexer.h"
#include "jobs/port/port.h"
#include "jobs/port/portable_forms.h"
#include "source/edits.h"
#include "support/files.h"

namespace cuvet {
namespace {

struct Script {
  std::string path;
  std::string name;
  Encoding encoding;
  std::string text;
  std::vector<CmakeCommand> commands;
  std::vector<Edit> edits;

  const CmakeCommand* project() const {
    const auto found = llvm::find_if(commands, [](const CmakeCommand& command) { return command.name == "project"; });
    return found == commands.end() || llvm::sys::path::filename(name) != "CMakeLists.txt" ? nullptr : &*found;
  }
};

class CmakeTranslator {
 public:
  CmakeTranslator(const PortSources& sources, const Target& target) : target_(target) {
    for (const auto& [path, name] : sources.others) {
      if (!isCmakeScript(path)) continue;
      if (Error error = read(path, name))
        result_.unreadable.push_back({path, "it was copied as it is: " + toString(std::move(error)), TargetSet::of(0)});
    }
  }

  CmakeTranslation run(const std::set<std::string>& hipHeaders) {
    for (const HipLibrary& library : hipLibraries()) {
      if (library.isAmong(hipHeaders)) packages_.insert(library.package);
    }
    bool mentionsCuda = false;
    for (Script& script : scripts_) {
      for (const CmakeCommand& command : script.commands) translate(script, command);
      mentionsCuda |= !script.edits.empty();
    }
    for (Script& script : scripts_) {
      if (mentionsCuda && isTop(script)) addModule(script, *script.project());
      llvm::sort(script.edits);
      if (!script.edits.empty())
        result_.scripts[script.name] = script.encoding.encode(applyEdits(script.text, script.edits));
    }
    return std::move(result_);
  }

 private:
  Error read(const std::string& path, const std::string& name) {
    auto bytes = readBytes(path);
    if (!bytes) return bytes.takeError();
    Script script{path, name, Encoding::of(*bytes)};
    if (Error error = decodeText(*bytes).moveInto(script.text)) return error;
    if (Error error = lexCmake(script.text).moveInto(script.commands)) return error;
    scripts_.push_back(std::move(script));
    return Error::success();
  }

  bool isTop(const Script& script) const {
    return script.project() != nullptr && llvm::none_of(scripts_, [&](const Script& other) {
             return &other != &script && other.project() != nullptr && isWithin(script.path, parentPath(other.path));
           });
  }

  void addModule(Script& script, const CmakeCommand& project) {
    const StringRef newline = newlineOf(script.text);
    std::string after =
        fmt("{0}include(\"${{CMAKE_CURRENT_LIST_DIR}/{1}\")", newline, supportPathFrom(script.name, kCmakeModule));
    for (const std::string& package : packages_) after += fmt("{0}find_package({1} REQUIRED)", newline, package);
    script.edits.push_back(
        {script.path, project.offset, 0,
         fmt("set(CMAKE_HIP_ARCHITECTURES {0} CACHE STRING \"AMD GPUs to build for\"){1}", target_.gfx, newline)});
    script.edits.push_back({script.path, project.end, 0, after});
    result_.needsModule = true;
  }

  void translate(Script& script, const CmakeCommand& command) {
    if (command.arguments.empty()) return;
    const CmakeArgument& first = command.arguments.front();
    if (command.name == "find_package" && isOneOf(first.value, {"CUDA", "CUDAToolkit"})) {
      const unsigned end = command.arguments.back().offset + command.arguments.back().length;
      return script.edits.push_back({script.path, first.offset, end - first.offset, "hip REQUIRED"});
    }
    // A script that picks nvcc must not make it HIP's compiler.
    if (command.name == "set" && first.value == "CMAKE_CUDA_COMPILER") return;
    for (const auto [index, argument] : llvm::enumerate(command.arguments)) {
      const std::string written = script.text.substr(argument.offset, argument.length);
      std::string text = namesLanguage(command, index) ? "HIP" : withHipNames(written);
      replaceLibraries(script, argument, command.name.ends_with("link_libraries") && index > 0, text);
      if (text != written) script.edits.push_back({script.path, argument.offset, argument.length, text});
    }
  }

  static bool namesLanguage(const CmakeCommand& command, size_t index) {
    if (command.arguments[index].value != "CUDA") return false;
    if (isOneOf(command.name, {"enable_language", "check_language"})) return true;
    if (index == 0) return false;
    const StringRef before = command.arguments[index - 1].value;
    const bool isListOfLanguages =
        isOneOf(command.name, {"set", "list"}) && llvm::any_of(command.arguments, [](const CmakeArgument& one) {
          return StringRef(one.value).contains_insensitive("lang");
        });
    return command.name == "project" || isListOfLanguages || isOneOf(before, {"LANGUAGE", "LINKER_LANGUAGE"});
  }

  static std::string withHipNames(std::string text) {
    static const RE2 kSetting(
        R"(\b(CMAKE_)?CUDA_(STANDARD|STANDARD_REQUIRED|EXTENSIONS|VISIBILITY_PRESET|COMPILER_LAUNCHER)\b)",
        RE2::Latin1);
    static const RE2 kCompiler(R"(\bCMAKE_CUDA_(COMPILER|COMPILER_ID|COMPILER_LOADED)\b)", RE2::Latin1);
    static const RE2 kExpression(R"((\$<(?:COMPILE|LINK)_LANGUAGE:(?:\w+,)*)CUDA\b)", RE2::Latin1);
    static const RE2 kWithCompiler(R"(_LANG_AND_ID:CUDA,[\w,]+)", RE2::Latin1);
    static const RE2 kFeature(R"(\bcuda_std_)", RE2::Latin1);
    RE2::GlobalReplace(&text, kSetting, R"(\1HIP_\2)");
    RE2::GlobalReplace(&text, kCompiler, R"(CMAKE_HIP_\1)");
    RE2::GlobalReplace(&text, kExpression, R"(\1HIP)");
    RE2::GlobalReplace(&text, kWithCompiler, "_LANGUAGE:HIP");
    RE2::GlobalReplace(&text, kFeature, "hip_std_");
    return text;
  }

  /// Imported targets, FindCUDA's variables and, where the argument is linked, plain names.
  void replaceLibraries(const Script& script, const CmakeArgument& argument, bool isLinked, std::string& text) {
    static const RE2 kNamed(R"((CUDA::(\w+)|\$\{CUDA_(?:(\w+)_)?LIBRAR(?:Y|IES)\}))", RE2::Latin1);
    StringRef plain = argument.value;
    plain.consume_front("-l");
    if (const HipLibrary* library = isLinked ? libraryFor(plain) : nullptr) text = library->target;
    const std::string written = text;
    re2::StringPiece rest(written);
    for (std::string whole, target, variable; RE2::FindAndConsume(&rest, kNamed, &whole, &target, &variable);) {
      const std::string name = target + variable;
      if (const HipLibrary* library = libraryFor(name.empty() ? "cudart" : name)) {
        text.replace(text.find(whole), whole.size(), library->target);
      } else if (!target.empty()) {
        reportMissing(script, argument, whole);
      }
    }
  }

  const HipLibrary* libraryFor(StringRef name) {
    name.consume_back("_static");
    for (const HipLibrary& library : hipLibraries()) {
      if (llvm::none_of(library.cudaNames, [&](StringRef one) { return one.equals_insensitive(name); })) continue;
      if (!library.package.empty()) packages_.insert(library.package);
      return &library;
    }
    return nullptr;
  }

  void reportMissing(const Script& script, const CmakeArgument& argument, StringRef name) {
    const StringRef before = StringRef(script.text).take_front(argument.offset);
    const auto line = static_cast<unsigned>(before.count('\n') + 1);
    const auto column = static_cast<unsigned>(before.size() - before.rfind('\n'));
    result_.findings.push_back({.rule = "no-hip-counterpart",
                                .location = {script.path, line, column, argument.length},
                                .message = fmt("ROCm has nothing for `{0}`", name),
                                .help = "remove it, and the code that needs it",
                                .targets = TargetSet::of(0)});
  }

  const Target& target_;
  std::deque<Script> scripts_;
  std::set<std::string> packages_;
  CmakeTranslation result_;
};

}  // namespace

bool isCmakeScript(StringRef path) {
  return llvm::sys::path::filename(path).equals_insensitive("CMakeLists.txt") || path.ends_with(".cmake");
}

CmakeTranslation translateCmake(const PortSources& sources, const std::set<std::string>& hipHeaders,
                                const Target& target) {
  return CmakeTranslator(sources, target).run(hipHeaders);
}

}  // namespace cuvet
