#include "build/build_steps.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <re2/re2.h>

#include "build/shell_tokens.h"
#include "support/files.h"
#include "support/process.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

using Steps = std::vector<BuildStep>;

constexpr unsigned kNinjaSeconds = 120;
constexpr const char* kTargetList = "CMakeFiles/TargetDirectories.txt";

Expected<Steps> stepsFromJson(const json::Value& document, const std::string& path) {
  const json::Array* array = document.getAsArray();
  if (array == nullptr) return failure("{0} is not a compile database: it should be a JSON array", displayPath(path));
  Steps steps;
  for (const auto [index, value] : llvm::enumerate(*array)) {
    BuildStep& step = steps.emplace_back();
    json::Path::Root root;
    json::ObjectMapper fields(value, root);
    if (!fields || !fields.map("file", step.file) || !fields.mapOptional("directory", step.folders.front()) ||
        !fields.mapOptional("command", step.line) || !fields.mapOptional("arguments", step.words)) {
      return failure("{0}: entry {1}: {2}", displayPath(path), index + 1, toString(root.getError()));
    }
  }
  return steps;
}

/// Without colours, and without what Ninja, MSBuild, Docker, libtool, CI services and prompts put before a line.
std::string undecorated(std::string text) {
  static const RE2 kColour(R"(\x1b\[[0-9;]*[mK])", RE2::Latin1);
  static const RE2 kPrefix(
      R"((?m)^(?:[ \t]*(?:\d+>|\[ *\d+(?:/\d+|%)\]|libtool: compile:|#\d+ [\d.]+ |\d{4}-\d\d-\d\dT[\d:.]+Z |[>$+]+ ))+)",
      RE2::Latin1);
  RE2::GlobalReplace(&text, kColour, "");
  RE2::GlobalReplace(&text, kPrefix, "");
  return text;
}

/// Takes the next line from `text`, with those that continue it.
std::string takeLine(StringRef& text) {
  std::string joined;
  while (!text.empty()) {
    const StringRef line = text.take_until([](char c) { return c == '\n' || c == '\r'; });
    text = text.drop_front(line.size());
    if (!text.consume_front("\r\n")) text = text.substr(1);
    const bool endsInEscape = (line.size() - line.rtrim('\\').size()) % 2 == 1;
    // On Windows a line may end in the name of a folder.
    const bool continues = endsInEscape && (line.ends_with(" \\") || !isWindowsLine(line));
    joined += line.drop_back(continues ? 1 : 0);
    if (!continues) break;
  }
  return joined;
}

Steps stepsFromLog(std::string log) {
  static const RE2 kEnter(R"((?:make|ninja)\S*: (Entering|Leaving) directory [`'"](.*)['"])", RE2::Latin1);
  static const RE2 kWindowsPrompt(R"(\s*([A-Za-z]:\\[^>"]*)>(.*))", RE2::Latin1);
  constexpr size_t kOpenFolderLimit = 64;
  log = undecorated(std::move(log));
  Steps steps;
  Strings folders = {""};
  for (StringRef rest = log; !rest.empty();) {
    std::string line = takeLine(rest);
    std::string verb;
    std::string folder;
    if (std::string command; RE2::FullMatch(line, kWindowsPrompt, &folder, &command)) {
      steps.push_back({.folders = {folder}, .line = command});
    } else if (!RE2::PartialMatch(line, kEnter, &verb, &folder)) {
      if (line.find_first_of(".@$`") == std::string::npos && !StringRef(line).contains("nvcc")) continue;
      steps.push_back({.folders = ArrayRef(folders).take_back(kOpenFolderLimit), .line = std::move(line)});
    } else if (verb == "Entering") {
      folders.push_back(folder);
    } else if (const auto left = llvm::find(llvm::reverse(folders), folder); left < std::prev(folders.rend())) {
      folders.erase(std::next(left).base());
    }
  }
  return steps;
}

/// These tools only print: they build nothing and do not regenerate the manifest.
Expected<Steps> stepsFromNinja(const std::string& folder) {
  auto database = outputOf({"ninja", "-C", folder, "-t", "compdb", "-x"}, kNinjaSeconds);
  if (!database) return database.takeError();
  auto document = json::parse(StringRef(*database).drop_until([](char c) { return c == '['; }));
  auto steps = document ? stepsFromJson(*document, folder + "/build.ninja") : document.takeError();
  if (!steps) return steps;
  // The database lacks the rules that name no input.
  auto commands = runProcess({"ninja", "-C", folder, "-t", "commands"}, kNinjaSeconds);
  if (!commands) return commands.takeError();
  llvm::StringSet<> known;
  for (const BuildStep& step : *steps) known.insert(step.line);
  for (const StringRef line : splitOn(commands->output, '\n')) {
    if (!known.contains(line)) steps->push_back({.folders = {folder}, .line = line.str(), .isSupplement = true});
  }
  return steps;
}

/// As make expands a recipe. A variable that the Makefile does not set is empty.
std::string expandedRecipe(StringRef recipe, const llvm::StringMap<std::string>& variables, bool expandsValues = true) {
  std::string line;
  while (!recipe.empty()) {
    if (recipe.consume_front("$(")) {
      const auto [name, rest] = recipe.split(')');
      const std::string value = variables.lookup(name);
      line += expandsValues ? expandedRecipe(value, variables, false) : value;
      recipe = rest;
    } else {
      line += recipe.front();
      recipe = recipe.drop_front(recipe.starts_with("$$") ? 2 : 1);
    }
  }
  return line;
}

Expected<Steps> stepsFromCmakeMakefiles(const std::string& folder, bool withLinks = false) {
  static const RE2 kVariable(R"((\w+) = (.*))", RE2::Latin1);
  auto targets = readText(joinPath(folder, kTargetList));
  if (!targets) return targets.takeError();
  const std::string cache = llvm::expectedToOptional(readText(folder + "/CMakeCache.txt")).value_or("");
  const std::string configuredIn = firstMatch(cache, R"(CMAKE_CACHEFILE_DIR:INTERNAL=([^\r\n]*))").value_or(folder);
  Steps steps;
  for (StringRef listed : splitOn(*targets, '\n')) {
    // The build folder may have been moved.
    listed.consume_front(configuredIn + "/");
    const std::string target = joinPath(folder, listed.rtrim());
    llvm::StringMap<std::string> variables;
    for (const std::string& path : {target + "/flags.make", target + "/build.make"}) {
      if (!isFile(path)) continue;
      auto text = readText(path);
      if (!text) return text.takeError();
      for (const StringRef line : splitOn(*text, '\n')) {
        if (line.starts_with("\t")) {
          steps.push_back({.folders = {folder}, .line = expandedRecipe(line.ltrim("\t@"), variables)});
        } else if (std::string name, value; RE2::FullMatch(line.str(), kVariable, &name, &value)) {
          variables[name] = value;
        }
      }
    }
    if (!withLinks) continue;
    for (const std::string& path : {target + "/dlink.txt", target + "/link.txt"})
      steps.push_back(
          {.folders = {parentPath(parentPath(target))}, .line = llvm::expectedToOptional(readText(path)).value_or("")});
  }
  return steps;
}

/// The folder in which CMake configured the build that a database belongs to, though it was linked or copied away.
std::optional<std::string> cmakeFolderOf(const std::string& path, const Steps& steps) {
  if (std::string home = parentPath(realPath(path)); isFile(joinPath(home, kTargetList))) return home;
  if (steps.empty()) return std::nullopt;
  for (std::string folder = steps.front().folders.front(); folder.starts_with("/"); folder = parentPath(folder)) {
    if (isFile(joinPath(folder, kTargetList))) return folder;
  }
  return std::nullopt;
}

/// The custom commands of a manifest that CMake wrote, which need no Ninja to be read.
Expected<Steps> customStepsFromCmakeNinja(const std::string& folder) {
  static const RE2 kEscape(R"(\$([$ :]))");
  auto text = readText(folder + "/build.ninja");
  if (!text) return text.takeError();
  Steps steps;
  for (StringRef line : splitOn(*text, '\n')) {
    if (!line.consume_front("  COMMAND = ")) continue;
    steps.push_back({.folders = {folder}, .line = line.rtrim().str()});
    RE2::GlobalReplace(&steps.back().line, kEscape, R"(\1)");
  }
  return steps;
}

/// CMake leaves custom commands out of its database, and FindCUDA's commands are all of that kind.
Error addCustomCommands(const std::string& folder, Steps& steps) {
  const bool usesNinja = isFile(folder + "/build.ninja");
  auto all = usesNinja ? customStepsFromCmakeNinja(folder) : stepsFromCmakeMakefiles(folder);
  if (!all) return all.takeError();
  for (BuildStep& step : *all) {
    step.isSupplement = true;
    if (containsAny(step.line, {"nvcc", "hipcc", ".cu", ".hip", "_generated_"})) steps.push_back(std::move(step));
  }
  return Error::success();
}

Expected<Steps> stepsFromDatabase(const std::string& path) {
  auto document = readJson(path);
  auto steps = document ? stepsFromJson(*document, path) : document.takeError();
  if (!steps) return steps;
  for (BuildStep& step : *steps) step.compiles = true;
  if (const auto folder = cmakeFolderOf(path, *steps)) {
    if (Error error = addCustomCommands(*folder, *steps)) return error;
  }
  return steps;
}

}  // namespace

bool isCmakeMakefileFolder(const std::string& folder) {
  return isFile(folder + "/Makefile") && isFile(joinPath(folder, kTargetList));
}

Expected<Steps> readBuildSteps(const std::string& path) {
  if (path.ends_with("build.ninja")) return stepsFromNinja(parentPath(path));
  if (path.ends_with("/Makefile") && isCmakeMakefileFolder(parentPath(path)))
    return stepsFromCmakeMakefiles(parentPath(path));
  if (StringRef(path).ends_with_insensitive(".json")) return stepsFromDatabase(path);
  auto text = readText(path);
  if (!text) return text.takeError();
  // Each line of a log had a shell of its own, while those of a script share one.
  if (text->starts_with("#!") || path.ends_with(".sh")) return Steps{{.line = *text}};
  return stepsFromLog(std::move(*text));
}

Expected<Steps> readStepsWithLinks(const std::string& path) {
  auto steps = readBuildSteps(path);
  if (!steps || !(path.ends_with("/Makefile") || StringRef(path).ends_with_insensitive(".json"))) return steps;
  const std::string folder = cmakeFolderOf(path, *steps).value_or(parentPath(realPath(path)));
  if (isFile(folder + "/build.ninja")) return stepsFromNinja(folder);
  return isCmakeMakefileFolder(folder) ? stepsFromCmakeMakefiles(folder, /*withLinks=*/true) : std::move(steps);
}

}  // namespace cuvet
