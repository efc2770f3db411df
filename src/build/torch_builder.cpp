#include "build/torch_builder.h"

#include "build/command_line.h"
#include "facts/embedded_toml.h"

namespace cuvet {
namespace {

const toml::table& facts() {
  static const toml::table kFacts = embeddedToml("knowledge/torch-builder.toml");
  return kFacts;
}

Version versionIn(const toml::table& table, std::string_view key) {
  return Version::parse(textOf(table, key)).value_or(Version());
}

}  // namespace

int standardOfTorchBuilder(Version torch) {
  int standard = 0;
  for (const toml::table* row : tablesOf(facts(), "standards")) {
    if (standard == 0 || versionIn(*row, "from") <= torch) standard = (*row)["year"].value_or(0);
  }
  return standard;
}

void addTorchBuilderFlags(CompileCommand& command, Version torch) {
  const bool isCuda = command.language == Language::Cuda;
  CompileCommand added;
  llvm::cantFail(applyFlags(added, textsOf(facts(), "flags")));
  if (isCuda) llvm::cantFail(applyFlags(added, textsOf(facts(), "nvcc_flags")));
  if (!command.definesMacro("TORCH_EXTENSION_NAME")) added.defines.push_back({"TORCH_EXTENSION_NAME", "extension"});
  command.defines.insert(command.defines.begin(), added.defines.begin(), added.defines.end());
  for (const CompileCommand::Option& option : added.options) appendUnique(command.options, option);
  appendUnique(command.hostFlags, "-fPIC");
  if (command.standard == 0 && command.language != Language::C) command.standard = standardOfTorchBuilder(torch);
  if (isCuda && torch >= versionIn(facts(), "conforming_preprocessor_from"))
    command.hostFlags.emplace_back("/Zc:preprocessor");
  if (torch > versionIn(facts(), "thc_folder_until")) return;
  for (SuppliedLibrary& library : command.libraries) {
    if (library.part.name == "torch" && !library.folders.empty())
      library.folders.push_back(library.folders.front() + "/THC");
  }
}

}  // namespace cuvet
