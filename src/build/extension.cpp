#include "build/extension.h"

#include "build/command_line.h"
#include "facts/embedded_toml.h"
#include "support/files.h"
#include "support/json.h"
#include "support/process.h"

namespace cuvet {
namespace {

namespace json = llvm::json;

constexpr StringRef kReader = "src/build/setup_reader/";
constexpr unsigned kReaderSeconds = 60;

Error writeReader(const TemporaryFolder& folder) {
  for (const EmbeddedFile& file : embeddedFiles()) {
    StringRef name = file.path;
    if (!name.consume_front(kReader)) continue;
    if (Error error = writeAtomically(folder / name, file.contents)) return error;
  }
  return Error::success();
}

Extension extensionFrom(const toml::table& table, bool isByTorch) {
  Strings flags;
  for (const std::string& folder : textsOf(table, "include-dirs")) flags.push_back("-I" + folder);
  if (const toml::array* macros = table["define-macros"].as_array()) {
    for (const toml::node& node : *macros) {
      const toml::node_view pair(node);
      const auto value = pair[1].value<std::string>();
      flags.push_back("-D" + pair[0].value_or(std::string()) + (value ? "=" + *value : ""));
    }
  }
  llvm::append_range(flags, textsOf(table, "extra-compile-args"));
  return {textOf(table, "name"), isByTorch, textsOf(table, "sources"), flags, flags, textsOf(table, "libraries")};
}

}  // namespace

bool fromJSON(const json::Value& value, Extension& extension, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", extension.name) && fields.map("by_torch", extension.isByTorch) &&
         fields.map("sources", extension.sources) && fields.map("host_flags", extension.hostFlags) &&
         fields.map("device_flags", extension.deviceFlags) && fields.map("libraries", extension.libraries) &&
         fields.map("links_device_code", extension.linksDeviceCode) &&
         fields.map("lacks_sources", extension.lacksSources) && fields.map("lacks_flags", extension.lacksFlags) &&
         fields.map("is_guessed", extension.isGuessed);
}

bool fromJSON(const json::Value& value, SetupOutcome& outcome, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("extensions", outcome.extensions) && fields.map("stop_line", outcome.stopLine) &&
         fields.map("stop_message", outcome.stopMessage);
}

Expected<std::vector<SetupOutcome>> interpretSetupScript(const std::string& path, StringRef text,
                                                         const std::string& root, ArrayRef<SetupContext> contexts) {
  auto folder = TemporaryFolder::create();
  if (!folder) return folder.takeError();
  if (Error error = writeReader(*folder)) return error;
  json::Array machines;
  for (const auto& [cuda, torch, windows] : contexts)
    machines.push_back(json::Object{{"cuda", cuda.str()}, {"torch", torch.str()}, {"windows", windows}});
  const json::Value request = json::Object{{"path", jsonText(path)},
                                           {"text", jsonText(text)},
                                           {"root", jsonText(realPath(root))},
                                           {"contexts", std::move(machines)}};
  if (Error error = writeAtomically(*folder / "request.json", fmt("{0}", request))) return error;
  auto run = runProcess({"python3", "-I", "-S", "-B", folder->path()}, kReaderSeconds);
  if (!run) return run.takeError();
  if (!run->succeeded())
    return failure("{0}", run->output.empty() ? "it takes too long" : splitOn(run->output, '\n').back().trim());
  auto answer = readText(*folder / "answer.json");
  if (!answer) return answer.takeError();
  return json::parse<std::vector<SetupOutcome>>(*answer);
}

Expected<std::vector<Extension>> extensionsInPyproject(StringRef text) {
  const toml::parse_result document = toml::parse(std::string_view(text));
  if (!document) return failure("line {0}: {1}", document.error().source().begin.line, document.error().description());
  std::vector<Extension> extensions;
  const toml::table* setuptools = document["tool"]["setuptools"].as_table();
  if (setuptools == nullptr) return extensions;
  const StringRef builder = (*setuptools)["cmdclass"]["build_ext"].value_or(std::string_view());
  for (const toml::table* table : tablesOf(*setuptools, "ext-modules")) {
    if (table != nullptr) extensions.push_back(extensionFrom(*table, builder.contains("cpp_extension")));
  }
  return extensions;
}

Expected<CompileCommand> commandOf(const Extension& extension, StringRef source, const std::string& script) {
  const Language language = languageOf(source).value_or(Language::Cxx);
  const bool isCuda = language == Language::Cuda;
  // Another builder is the script's own code, and may add anything.
  const bool isExact = extension.isByTorch && !extension.isGuessed;
  CompileCommand command{.directory = parentPath(script),
                         .origin = isExact ? CompileCommand::Origin::Given : CompileCommand::Origin::Build,
                         .source = script,
                         .compiler = isCuda ? "nvcc" : "c++",
                         .usesNvcc = isCuda,
                         .language = language,
                         .isBuiltByTorch = extension.isByTorch};
  command.setFile(resolveLocally(source, command.directory));
  const Strings& flags = isCuda ? extension.deviceFlags : extension.hostFlags;
  if (Error error = applyFlags(command, flags).takeError()) return error;
  if (!extension.isByTorch) return command;
  command.defines.push_back({"TORCH_EXTENSION_NAME", extension.name.substr(extension.name.rfind('.') + 1)});
  // The builder appends its own standard unless it finds one in this very spelling.
  if (llvm::none_of(flags, [](StringRef flag) { return startsWithAny(flag, {"-std=", "/std:"}); }))
    command.standard = 0;
  // And it builds for the machine's GPU unless it is told otherwise.
  if (isCuda && command.virtualArchs.empty() && command.archKeyword.empty()) command.archKeyword = "native";
  return command;
}

}  // namespace cuvet
