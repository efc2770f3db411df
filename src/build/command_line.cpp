#include "build/command_line.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>
#include <re2/re2.h>

#include "build/flag_parser.h"
#include "build/shell_tokens.h"
#include "support/files.h"

namespace cuvet {
namespace {

Strings splitWith(llvm::cl::TokenizerCallback tokenize, StringRef line) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char*> words;
  tokenize(line, saver, words, false);
  return {words.begin(), words.end()};
}

/// The flags that an assignment among `launcher` has nvcc add to its own.
Strings flagsFromVariable(ArrayRef<std::string> launcher, StringRef name) {
  for (const StringRef word : llvm::reverse(launcher)) {
    if (word.split('=').first == name) return splitCommandLine(word.split('=').second);
  }
  return {};
}

}  // namespace

std::string programName(StringRef path) {
  std::string name = llvm::sys::path::filename(path, llvm::sys::path::Style::windows).lower();
  if (StringRef(name).ends_with(".exe")) name.resize(name.size() - 4);
  return name;
}

size_t compilerPosition(ArrayRef<std::string> arguments) {
  const auto* known =
      llvm::find_if(arguments, [](StringRef word) { return !word.contains('=') && isCompilerName(word); });
  // A launcher has flags of its own, as in `env -C folder`, `srun -c 4` and `cmake -E __run_co_compile --source=a.cu`.
  const auto* firstSource = llvm::find_if(arguments, [](StringRef word) {
    return (languageOf(word) && !word.contains('=')) || startsWithAny(word, {"-D", "-ccbin", "--compiler-bindir"}) ||
           (word.starts_with("-I") && word != "-I{}");
  });
  if (known < firstSource) return known - arguments.begin();
  const auto isLauncher = [](StringRef word) {
    return (word.contains('=') && !word.starts_with("-")) ||
           isOneOf(programName(word), {"ccache", "sccache", "distcc", "icecc", "buildcache", "env", "time"});
  };
  return llvm::find_if_not(arguments, isLauncher) - arguments.begin();
}

bool isWindowsPath(StringRef path) {
  return (path.size() > 2 && llvm::isAlpha(path[0]) && path[1] == ':' && StringRef("/\\").contains(path[2])) ||
         path.starts_with("\\\\");
}

bool isNvccFlag(StringRef flag) {
  return startsWithAny(flag, {"-gencode", "--generate-code", "-Xcompiler", "-arch=", "-ccbin"});
}

bool isCompilerName(StringRef program) {
  static const RE2 kName(
      R"((.*-)?(nvcc|nvcc_wrapper|g\+\+|gcc|c\+\+|cc|clang(\+\+|-cl)?|amdclang\+\+|cl|hipcc|icp?x|dpcpp|mpic(c|xx|\+\+)|nvc\+\+)(-[\d.]+)?)");
  return !program.starts_with("-") && RE2::FullMatch(programName(program), kName);
}

std::string resolveLocally(StringRef written, StringRef directory) {
  return resolveDots(directory, llvm::sys::path::convert_to_slash(written, llvm::sys::path::Style::windows));
}

Strings splitCommandLine(StringRef line) {
  return isWindowsLine(line) ? splitWindowsCommandLine(line) : splitWith(llvm::cl::TokenizeGNUCommandLine, line);
}

Strings splitWindowsCommandLine(StringRef line) { return splitWith(llvm::cl::TokenizeWindowsCommandLine, line); }

Expected<Strings> applyFlags(CompileCommand& command, ArrayRef<std::string> flags, const PathResolver& resolve) {
  return FlagParser(command, resolve).parse(flags);
}

Expected<std::vector<CompileCommand>> parseCommandLine(ArrayRef<std::string> arguments, const std::string& directory,
                                                       const PathResolver& resolve) {
  std::vector<CompileCommand> commands;
  const size_t position = compilerPosition(arguments);
  if (position == arguments.size()) return commands;
  CompileCommand shared{
      .directory = directory, .origin = CompileCommand::Origin::Build, .compiler = arguments[position]};
  const std::string name = programName(shared.compiler);
  shared.usesNvcc = StringRef(name).contains("nvcc") || (!isCompilerName(name) && llvm::any_of(arguments, isNvccFlag));
  shared.writtenOnWindows = isWindowsPath(shared.compiler) ||
                            StringRef(shared.compiler).ends_with_insensitive(".exe") ||
                            isOneOf(name, {"cl", "clang-cl"});
  FlagParser parser(shared, resolve);
  const auto launcher = arguments.take_front(shared.usesNvcc ? position : 0);
  Strings flags = flagsFromVariable(launcher, "NVCC_PREPEND_FLAGS");
  llvm::append_range(flags, arguments.drop_front(position + 1));
  llvm::append_range(flags, flagsFromVariable(launcher, "NVCC_APPEND_FLAGS"));
  auto sources = parser.parse(flags);
  if (!sources) return sources.takeError();
  for (const std::string& source : *sources) {
    CompileCommand& command = commands.emplace_back(shared);
    command.file = source;
    command.language = parser.language().value_or(languageOf(source).value_or(Language::Cxx));
    if (command.language == Language::C && StringRef(name).contains("++")) command.language = Language::Cxx;
    // hipcc compiles C++ sources as HIP unless it is told otherwise.
    if (name == "hipcc" && command.language == Language::Cxx && !parser.language()) command.language = Language::Cuda;
  }
  return commands;
}

}  // namespace cuvet
