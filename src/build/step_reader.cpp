#include "build/step_reader.h"

#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "support/files.h"

namespace cuvet {
namespace {

bool hasAny(ArrayRef<std::string> words, std::initializer_list<StringRef> choices) {
  return llvm::any_of(words, [&](StringRef word) { return isOneOf(word, choices); });
}

bool asksForObject(ArrayRef<std::string> words) {
  return hasAny(words, {"-c", "/c", "-dc", "-dw", "--compile", "--device-c", "-ptx", "--ptx", "-cubin", "-fatbin"});
}

bool hasCompileFlags(ArrayRef<std::string> words) {
  return asksForObject(words) || llvm::any_of(words, [](StringRef word) {
           return startsWithAny(word, {"-I", "-D", "-x"}) || isNvccFlag(word);
         });
}

/// Whether the program compiles nothing, whatever its arguments name.
bool isBystander(ArrayRef<std::string> words) {
  const std::string name = programName(words.front());
  if (name == "cmake" && words.size() > 2 && words[1] == "-E")
    return !isOneOf(words[2], {"env", "chdir", "time", "__run_co_compile"});
  return name.starts_with("clang-format") || name.starts_with("clang-tidy") ||
         isOneOf(name, {":",    "[",     "ar",   "cat", "chmod",   "copy",  "cp",    "cpplint", "cuvet", "diff",
                        "echo", "git",   "grep", "ln",  "install", "ls",    "mkdir", "mv",      "patch", "printf",
                        "rm",   "rsync", "sed",  "tar", "test",    "touch", "which", "xxd",     "zip",   "bin2c"});
}

/// Whether the words, which name no compiler in a command's place, may yet stand for a compile: a script, a program
/// with a compiler's flags, or the short line of a quiet build.
bool mayCompile(ArrayRef<std::string> words) {
  static const RE2 kSign(R"((?i)\W*(nvcc|cuda|cu|hipcc|compiling|building|(ba|da|z)?sh|python[\d.]*|perl|cmake)\W*)",
                         RE2::Latin1);
  const StringRef program = words.front();
  const bool isScript = program.find_first_of("/$`") != StringRef::npos || program.ends_with(".sh");
  // A diagnostic opens with its file.
  if (program.ends_with(":") && isScript) return false;
  return isScript || hasCompileFlags(words) || hasAny(words, {"-o"}) || RE2::FullMatch(program.str(), kSign) ||
         llvm::any_of(words, isCompilerName);
}

/// `NVCC a.cu` and `compiling with nvcc a.cu` only tell of a command, while `nvcc a.cu` is one.
bool isMereMention(ArrayRef<std::string> words) {
  if (llvm::any_of(words.drop_front(), [](StringRef word) { return startsWithAny(word, {"-", "@", "/c", "$", "`"}); }))
    return false;
  const StringRef program = llvm::sys::path::filename(words.front());
  return !isCompilerName(program) || program != program.lower() ||
         llvm::any_of(words.drop_front(), [](StringRef word) { return !word.contains('.'); });
}

/// The first word that was not expanded and may stand for flags that bear on the compile.
std::optional<StringRef> hiddenFlagsIn(const ShellCommand& shell) {
  static const RE2 kTextMacro(R"(-D\w+="[^"]*")", RE2::Latin1);
  const size_t compiler = compilerPosition(shell.words);
  for (const size_t position : shell.unexpanded) {
    const std::string& word = shell.words[position];
    if (position <= compiler && !word.starts_with("NVCC_")) continue;
    const StringRef option = position > 0 ? StringRef(shell.words[position - 1]) : "";
    const bool isHarmless = isOneOf(option, {"-o", "-MF", "-MT", "-MQ", "-L", "-Xlinker", "-odir", "-ccbin"}) ||
                            startsWithAny(word, {"-L", "-l", "-Wl,", "-Xlinker", "/Fo", "/Fd", "-ccbin="}) ||
                            RE2::FullMatch(word, kTextMacro);
    if (!isHarmless) return word;
  }
  return std::nullopt;
}

bool namesObjects(ArrayRef<std::string> words) {
  return llvm::any_of(words, [](StringRef word) {
    return isOneOf(llvm::sys::path::extension(word), {".o", ".obj", ".a", ".lib", ".so", ".s", ".S", ".ptx"});
  });
}

std::string shortened(ArrayRef<std::string> words) {
  constexpr size_t kLongest = 100;
  const std::string line = llvm::join(words, " ");
  return line.size() <= kLongest ? line : line.substr(0, line.rfind(' ', kLongest)) + " ...";
}

/// Why a compiler's command that names no source may still compile one.
std::optional<std::string> hiddenSourcesIn(const ShellCommand& shell) {
  const bool isFed = llvm::any_of(
      shell.words, [](StringRef word) { return isOneOf(programName(word), {"xargs", "find", "parallel", "{}"}); });
  const bool links = !asksForObject(shell.words) && namesObjects(shell.words);
  if (links || (!isFed && !hiddenFlagsIn(shell))) return std::nullopt;
  return fmt("the sources of `{0}` cannot be told without running it", shortened(shell.words));
}

}  // namespace

StepReader::StepReader(std::string path, const std::string& projectRoot)
    : path_(std::move(path)),
      relocation_({projectRoot, parentPath(path_), parentPath(parentPath(path_))}),
      resolve_([this](StringRef written, StringRef folder) { return relocation_.resolve(written, folder); }) {}

Database StepReader::read(ArrayRef<BuildStep> steps) {
  for (const BuildStep& step : steps) relocation_.learn(step.file, step.folders.back());
  for (const BuildStep& step : steps) {
    if (step.compiles) entries_.insert(resolve_(step.file, resolve_(step.folders.back(), parentPath(path_))));
  }
  for (const BuildStep& step : steps) readStep(step);

  Database database{path_};
  llvm::StringSet<> known;
  for (Database& rank : ranks_) {
    const llvm::StringSet<> earlier = known;
    for (CompileCommand& command : rank.commands) {
      command.source = path_;
      command.setFile(command.file);
      if (earlier.contains(command.file)) continue;
      known.insert(command.file);
      lostScripts_.erase(llvm::sys::path::filename(command.namedPath()).str());
      database.commands.push_back(std::move(command));
    }
    for (Unanalyzed& entry : rank.unreadable) {
      const std::string file = realPath(entry.file);
      if (entry.file != path_ && earlier.contains(file)) continue;
      const bool isFirst = known.insert(file).second;
      if (isFirst || &rank != &ranks_[Suspected]) database.unreadable.push_back(std::move(entry));
    }
  }
  for (const auto& [name, reason] : lostScripts_)
    database.unreadable.push_back({path_, fmt("the build compiles {0} by a script of FindCUDA's: {1}", name, reason)});
  return database;
}

Strings StepReader::sourcesNamedIn(const ShellCommand& shell) const {
  Strings sources;
  for (const StringRef word : shell.words) {
    const StringRef value = word.substr(word.rfind('=') + 1).rtrim(".,:");
    if (languageOf(value) && !value.starts_with("-")) sources.push_back(resolve_(value, shell.folder));
  }
  return sources;
}

/// Of the folders that a parallel build is in, the likeliest that has the step's sources.
std::string StepReader::folderOf(const BuildStep& step, const std::vector<ShellCommand>& commands) const {
  const std::string home = parentPath(path_);
  const auto isMissing = [](const std::string& source) { return !isFile(source); };
  const auto lacksSource = [&](const ShellCommand& shell) { return llvm::any_of(sourcesNamedIn(shell), isMissing); };
  if (step.folders.size() < 3 || llvm::none_of(commands, lacksSource)) return resolve_(step.folders.back(), home);
  for (const std::string& written : llvm::reverse(llvm::drop_begin(step.folders))) {
    std::string folder = resolve_(written, home);
    if (llvm::none_of(readShell(step.line, folder, resolve_), lacksSource)) return folder;
  }
  return resolve_(step.folders.back(), home);
}

void StepReader::readStep(const BuildStep& step) {
  const auto commandsIn = [&](const std::string& folder) {
    return step.words.empty() ? readShell(step.line, folder, resolve_) : readShellWords(step.words, folder, resolve_);
  };
  const auto namesCompiler = [](const ShellCommand& shell) { return llvm::any_of(shell.words, isCompilerName); };
  std::string folder = resolve_(step.folders.back(), parentPath(path_));
  std::vector<ShellCommand> commands = commandsIn(folder);
  for (const ShellCommand& shell : commands) {
    if (!step.file.empty() || !namesCompiler(shell)) continue;
    for (const std::string& word : shell.words) {
      if (languageOf(word) && !word.starts_with("-")) relocation_.learn(word, shell.folder);
    }
  }
  if (std::string better = folderOf(step, commands); better != folder) {
    folder = std::move(better);
    commands = commandsIn(folder);
  }
  const bool takesAnyCompiler = languageOf(step.file) && llvm::none_of(commands, namesCompiler);
  for (const ShellCommand& shell : commands) readCommand(shell, step, takesAnyCompiler);
  if (step.compiles && languageOf(step.file)) {
    ranks_[Suspected].unreadable.push_back(
        {resolve_(step.file, folder), "its entry in the compile database has no command that compiles it"});
  }
}

void StepReader::readCommand(const ShellCommand& shell, const BuildStep& step, bool takesAnyCompiler) {
  const auto words = ArrayRef(shell.words).drop_while(isAssignment);
  if (const auto call = asFindCudaStep(words)) return readFindCuda(*call, shell, step);
  if (isBystander(words)) return;
  const size_t position = compilerPosition(words);
  const bool hasCompiler = position < words.size() && isCompilerName(words[position]) && !isMereMention(words);
  if (hasCompiler || (takesAnyCompiler && hasCompileFlags(words))) {
    const bool onlyListsHeaders = hasAny(words, {"-M", "-MM", "--generate-dependencies"});
    // A file that fails while its headers are listed has no other command in the log.
    readCompilation(shell, step, onlyListsHeaders ? Listed : (step.isSupplement ? Supplied : Stated));
  } else if (mayCompile(words) || !step.file.empty()) {
    suspect(shell, /*onlyCuda=*/!asksForObject(words) || step.isSupplement);
  }
}

void StepReader::suspect(const ShellCommand& shell, bool onlyCuda) {
  const bool compiles = asksForObject(shell.words);
  for (const std::string& source : sourcesNamedIn(shell)) {
    if ((onlyCuda && languageOf(source) != Language::Cuda) || (!compiles && !isFile(source))) continue;
    ranks_[Suspected].unreadable.push_back(
        {source, fmt("the build may compile it by `{0}`, which was not understood", shortened(shell.words))});
  }
}

void StepReader::readCompilation(const ShellCommand& shell, const BuildStep& step, Rank rank) {
  Database& found = ranks_[rank];
  const auto matters = [&](StringRef file) { return !step.isSupplement || languageOf(file) == Language::Cuda; };
  auto commands = parseCommandLine(shell.words, shell.folder, resolve_);
  if (!commands) {
    const std::string cause = toString(commands.takeError());
    Strings files = sourcesNamedIn(shell);
    if (files.empty() && languageOf(step.file)) files = {resolve_(step.file, shell.folder)};
    for (const std::string& file : llvm::make_filter_range(files, matters))
      found.unreadable.push_back({file, "its compile command cannot be read: " + cause});
    const bool links = !asksForObject(shell.words) && (namesObjects(shell.words) || !step.file.empty());
    if (files.empty() && !links && !step.isSupplement)
      found.unreadable.push_back({path_, fmt("`{0}` cannot be read: {1}", shortened(shell.words), cause)});
    return;
  }
  if (commands->empty()) {
    if (const auto reason = hiddenSourcesIn(shell)) found.unreadable.push_back({path_, *reason});
    return suspect(shell, /*onlyCuda=*/step.isSupplement);
  }
  const std::string own = step.compiles ? resolve_(step.file, shell.folder) : "";
  const auto hidden = hiddenFlagsIn(shell);
  for (CompileCommand& command : *commands) {
    if (step.isSupplement && command.language != Language::Cuda) continue;
    if (step.compiles && commands->size() > 1 && command.file != own && entries_.contains(command.file)) continue;
    // A verbose build echoes the command of a script that has been read, and loses some of its quotes.
    if (scripted_.contains(command.file) && command.definesMacro("NVCC") && llvm::is_contained(shell.words, "-o"))
      continue;
    if (hidden && !isFile(command.file)) {
      found.unreadable.push_back(
          {path_, fmt("the sources of `{0}` cannot be told without running it", shortened(shell.words))});
      continue;
    }
    if (hidden)
      found.unreadable.push_back({command.file, fmt("its command has {0}, which may stand for more flags", *hidden)});
    if (rank == Listed) llvm::erase(command.defines, CompileCommand::Define{"__CUDACC__", "1"});
    found.commands.push_back(std::move(command));
  }
}

void StepReader::readFindCuda(const FindCudaStep& call, const ShellCommand& shell, const BuildStep& step) {
  relocation_.learn(call.script, shell.folder);
  auto text = readText(resolve_(call.script, shell.folder));
  auto words = text ? commandOfFindCudaScript(*text, call.configuration) : text.takeError();
  if (!words) {
    lostScripts_[call.sourceName] = toString(words.takeError());
    return;
  }
  const std::string& source = (*words)[1];
  relocation_.learn(source, shell.folder);
  readCompilation({*words, shell.folder}, {.file = source}, step.isSupplement ? Supplied : Stated);
  scripted_.insert(resolve_(source, shell.folder));
}

}  // namespace cuvet
