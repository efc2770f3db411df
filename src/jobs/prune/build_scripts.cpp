#include "jobs/prune/build_scripts.h"

#include <llvm/Support/Path.h>
#include <re2/re2.h>

#include "build/command_line.h"
#include "build/database.h"
#include "project/project.h"
#include "source/tokens.h"
#include "support/files.h"

namespace cuvet::prune {
namespace {

namespace paths = llvm::sys::path;

bool matches(StringRef text, const RE2& pattern) { return RE2::PartialMatch({text.data(), text.size()}, pattern); }

/// It may hold flags, but a bare word in it defines nothing.
bool isData(StringRef path) {
  return !isBuildFile(path) && isOneOf(paths::extension(path).lower(), {".txt", ".json", ".csv", ".tsv", ".svg"});
}

/// Its flags are for an editor, for Doxygen, or for the scan of dependencies in CMake's FindCUDA.
bool compilesNothing(StringRef path) {
  const StringRef name = paths::filename(path);
  return isOneOf(name, {".clangd", ".ccls", ".ycm_extra_conf.py", "run_nvcc.cmake"}) ||
         name.contains_insensitive("doxyfile");
}

bool isComment(StringRef line) {
  line = line.ltrim();
  // Go keeps the C code of a package in comments.
  if (line.starts_with("//") && line.contains("#include")) return false;
  if (!line.consume_front("#")) return startsWithAny(line, {"//", "/*", "* "});
  const StringRef word = line.ltrim().take_while(isWordCharacter);
  const bool isDirective = word.contains("define") || isOneOf(word, {"undef", "include", "import"});
  return !isDirective && !startsWithAny(line, {"if", "elif"});
}

/// The line that `position` lies in, up to there.
StringRef lineBefore(StringRef text, const char* position) {
  constexpr size_t kReach = 400;
  const StringRef before = text.take_front(position - text.data()).take_back(kReach);
  return before.substr(before.rfind('\n') + 1);
}

/// Lines, joined while a bracket is open or a backslash continues them. Comments between them are left out.
std::vector<StringRef> statementsOf(StringRef text) {
  std::vector<StringRef> statements;
  const char* start = nullptr;
  ptrdiff_t depth = 0;
  while (!text.empty()) {
    const auto [line, rest] = text.split('\n');
    text = rest;
    const bool counts = !isComment(line);
    if (counts) {
      if (start == nullptr) start = line.begin();
      for (const char c : line)
        depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    }
    const bool goesOn = depth > 0 || line.rtrim().ends_with("\\");
    if (start == nullptr || (goesOn && !text.empty())) continue;
    statements.emplace_back(start, line.end() - start);
    start = nullptr;
    depth = 0;
  }
  return statements;
}

bool isCudaFile(StringRef name) { return languageOf(name) == Language::Cuda || name.ends_with(".cuh"); }

/// Whether a variable or a pattern stands where a file's name might.
bool hasPlaceholder(StringRef statement) { return containsAny(statement, {"$", "%", "*", "{"}); }

}  // namespace

Strings fileNamesIn(StringRef text) {
  static const RE2 kName(R"((\w[\w.+-]*\.[A-Za-z][\w+]*))", RE2::Latin1);
  Strings names;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string name; RE2::FindAndConsume(&rest, kName, &name);) names.push_back(name);
  return names;
}

bool isDocument(StringRef path) {
  const std::string name = paths::filename(path).lower();
  return isOneOf(paths::extension(name), {".md", ".markdown", ".rst", ".adoc", ".html", ".tex", ".dox", ".log",
                                          ".patch", ".diff", ".orig", ".rej", ".bak", ".old", ".ii", ".sarif"}) ||
         name.ends_with("~") || startsWithAny(name, {"readme", "changelog", "license", "news"});
}

void BuildScripts::readSettings(const Settings& settings) {
  root_ = settings.root;
  const auto readFlagList = [&](const Strings& flags) {
    CompileCommand command{.directory = settings.root};
    // The text of cuvet.toml is read as a script too, so flags that nvcc would refuse still count.
    llvm::consumeError(applyFlags(command, flags).takeError());
    readCommand(intern(settings.path), command);
    return command;
  };
  for (const std::string& path : readFlagList(settings.flags).forcedIncludes)
    alwaysForced.push_back(realPath(joinPath(settings.root, path)));
  for (const Settings::TargetFlags& entry : settings.targetFlags) readFlagList(entry.flags);
}

void BuildScripts::readCommand(StringRef origin, const CompileCommand& command) {
  for (const CompileCommand::Define& define : command.defines) {
    StringRef spelt = define.name;
    const StringRef name = takeWord(spelt);
    mentions_.try_emplace(name, origin);
    setters_.try_emplace(name, origin);
  }
  for (const std::string& path : command.forcedIncludes) {
    forcedFiles.insert(paths::filename(path));
    forcedPaths.insert(joinPath(command.directory, path));
  }
  includeFolders.insert(command.includeFolders.begin(), command.includeFolders.end());
  includeFolders.insert(command.systemFolders.begin(), command.systemFolders.end());
  if (command.language != Language::Cuda) hostFiles.insert(paths::filename(command.file));
  usesClangCuda |= command.language == Language::Cuda && StringRef(command.compiler).contains("clang");
}

void BuildScripts::read(const std::string& path, StringRef text) {
  if (compilesNothing(path)) return;
  readFlags(path, text);
  if (isDocument(path)) return;
  if (paths::filename(path) == "compile_commands.json") {
    // Its flags were read above as text, which also covers what cannot be parsed here.
    const Database database = llvm::expectedToOptional(readDatabase(path, root_)).value_or(Database());
    for (const CompileCommand& command : database.commands) readCommand(intern(path), command);
  }
  if (isData(path)) {
    if (!path.ends_with(".json")) readFileUses(path, text, splitOn(text, '\n'));
    return;
  }
  const std::vector<StringRef> statements = statementsOf(text);
  const StringRef origin = intern(path);
  for (const StringRef statement : statements) readWords(origin, statement);
  readFileUses(path, text, statements);
}

void BuildScripts::readFlags(const std::string& path, StringRef text) {
  static const RE2 kFlag(
      R"re((?:^|\W)(?:[-/][DU]|--(?:un)?define-macro=?)(?:\s+|["'],\s*["']|\\?["'])?([A-Za-z_]\w*)(=\d+\.|[$%{@]|["']\s*\+)?)re",
      RE2::Latin1);
  re2::StringPiece rest(text.data(), text.size());
  re2::StringPiece found;
  for (std::string after; RE2::FindAndConsume(&rest, kFlag, &found, &after);) {
    const StringRef name(found.data(), found.size());
    const StringRef origin = intern(path);
    mentions_.try_emplace(name, origin);
    if (!after.empty() && after.front() != '=') prefixes_.try_emplace(name, origin);
    // `-DCUDA_VERSION=12.4` is for CMake: no condition could read that value.
    if (!after.starts_with("=") && !isDocument(path) && !isComment(lineBefore(text, name.data())))
      setters_.try_emplace(name, origin);
  }
}

void BuildScripts::readWords(StringRef origin, StringRef statement) {
  // As `target_compile_definitions`, `defines`, `define_macros` or `PreprocessorDefinitions` do.
  bool listsMacros = false;
  bool followsKeyword = false;
  for (StringRef rest = statement; !rest.empty();) {
    const StringRef word = takeWord(rest);
    if (word.empty()) break;
    mentions_.try_emplace(word, origin);
    const bool isGivenValue = startsWithAny(rest, {"=", "\"", "'"}) && !rest.starts_with("==");
    if (followsKeyword || (listsMacros && isGivenValue)) setters_.try_emplace(word, origin);
    if (listsMacros && word.ends_with("_") && startsWithAny(rest, {"$", "{", "%", "@"}))
      prefixes_.try_emplace(word, origin);
    followsKeyword = isOneOf(word, {"define", "undef", "cmakedefine", "cmakedefine01", "mesondefine", "AC_DEFINE"});
    listsMacros |= word.ends_with_insensitive("definitions") || word.ends_with_insensitive("defines") ||
                   word.ends_with_insensitive("defs") || word.ends_with("_macros");
  }
}

void BuildScripts::readFileUses(const std::string& path, StringRef text, ArrayRef<StringRef> statements) {
  // At the start of a line, `-include` is Make's own.
  static const RE2 kForced(
      R"re([ \t"'=,:;(>](?:-include|--pre-include|-imacros)\b|\W[-/]FI|ForcedInclude|precompile_headers|_pch\b)re",
      RE2::Latin1);
  static const RE2 kIncluded(R"re(#\s*(?:include|import)\s*\\?["<]|extern from|-D\w+=['"\\]*["<])re", RE2::Latin1);
  static const RE2 kAsHost(
      R"re(-x[\s"',=]*c(?:\+\+)?(?:[\s"';)]|$)|LANGUAGE\s+"?(?:CXX|C)\b|\W[-/]T[Pp]\b|CompileAsCpp|ClCompile Include|)re"
      R"re((?:configure_file|(?i:copy)\w*|\bcp|\bln)\b.*\.cu\b.*\.(?:cpp|cc|cxx|c)\b|%\.(?:cpp|cc|cxx|c)\s*:.*%\.cu\b)re",
      RE2::Latin1);
  static const RE2 kClangCuda(R"re(--cuda-gpu-arch|-x\s*cuda\b)re", RE2::Latin1);
  static const RE2 kAny(
      fmt("{0}|{1}|{2}|{3}", kForced.pattern(), kIncluded.pattern(), kAsHost.pattern(), kClangCuda.pattern()),
      RE2::Latin1);
  if (!matches(text, kAny)) return;
  bool forcesUnnamed = false;
  bool hostsUnnamed = false;
  for (const StringRef statement : statements) {
    if (!matches(statement, kAny)) continue;
    const Strings names = fileNamesIn(statement);
    usesClangCuda |= matches(statement, kClangCuda);
    if (matches(statement, kForced) || matches(statement, kIncluded)) {
      for (StringRef name : names) {
        name.consume_front("FI");
        // The source that a command compiles stands beside the header that it forces.
        if (!languageOf(name) || !matches(statement, kForced)) forcedFiles.insert(name);
      }
      forcesUnnamed |= matches(statement, kForced) && llvm::none_of(names, isHeaderFile);
    }
    if (!matches(statement, kAsHost)) continue;
    hostFiles.insert_range(names);
    const bool namesSource = llvm::any_of(names, [](StringRef name) { return languageOf(name).has_value(); });
    const bool isProbe = statement.contains("/dev/null");
    hostsUnnamed |= !isProbe && (!namesSource || (llvm::any_of(names, isCudaFile) && hasPlaceholder(statement)));
  }
  if (forcesUnnamed) {
    const Strings names = fileNamesIn(text);
    forcedFiles.insert_range(llvm::make_filter_range(names, isHeaderFile));
  }
  static const RE2 kCudaFile(R"(\.cu\b|(?i)\bcu(?:da)?_(?:sources|srcs|files))", RE2::Latin1);
  if (hostsUnnamed && compilesCudaAsHost.empty() && matches(text, kCudaFile)) compilesCudaAsHost = path;
}

StringRef BuildScripts::whereMentioned(StringRef word) const {
  if (const StringRef origin = mentions_.lookup(word); !origin.empty()) return origin;
  for (StringRef start = word.drop_back(); start.size() > 1; start = start.drop_back()) {
    if (const StringRef origin = prefixes_.lookup(start); !origin.empty()) return origin;
  }
  return "";
}

}  // namespace cuvet::prune
