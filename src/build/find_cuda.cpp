#include "build/find_cuda.h"

#include <llvm/ADT/StringMap.h>
#include <re2/re2.h>

#include "build/cmake_lexer.h"

namespace cuvet {
namespace {

/// The first value that each variable is given outside any block.
llvm::StringMap<Strings> variablesOf(ArrayRef<CmakeCommand> commands) {
  llvm::StringMap<Strings> variables;
  for (const CmakeCommand& command : commands) {
    if (command.name == "set" && !command.isInBlock && !command.arguments.empty())
      variables.try_emplace(command.arguments.front().value, command.items(1));
  }
  return variables;
}

}  // namespace

std::optional<FindCudaStep> asFindCudaStep(ArrayRef<std::string> words) {
  static const RE2 kScript(R"(.*_generated_([^/\\]+?)\.(?:o|obj|ptx|cubin|fatbin)(?:\.[^./\\]*)?\.cmake)", RE2::Latin1);
  const auto fromOption = words.drop_until([](StringRef word) { return word == "-P"; });
  FindCudaStep step;
  if (fromOption.size() < 2 || !RE2::FullMatch(fromOption[1], kScript, &step.sourceName)) return std::nullopt;
  step.script = fromOption[1];
  for (const StringRef word : words) {
    if (word.contains("build_configuration:")) step.configuration = word.split('=').second.str();
  }
  return step;
}

Expected<Strings> commandOfFindCudaScript(StringRef text, StringRef configuration) {
  auto commands = lexCmake(text);
  if (!commands) return commands.takeError();
  llvm::StringMap<Strings> variables = variablesOf(*commands);
  for (const char* name : {"source_file", "CUDA_NVCC_EXECUTABLE"}) {
    if (variables[name].size() != 1) return failure("it does not set {0} as FindCUDA does", name);
  }
  const std::string suffix = "_" + (configuration.empty() ? "DEBUG" : configuration.upper());
  Strings words;
  const auto add = [&](StringRef prefix, const std::string& name) {
    for (const std::string& item : variables[name]) words.push_back(prefix.str() + item);
  };
  for (const char* name : {"CUDA_NVCC_EXECUTABLE", "source_file", "cuda_language_flag", "format_flag"}) add("", name);
  add("-ccbin=", "CUDA_HOST_COMPILER");
  add("", "nvcc_flags");
  add("-D", "CUDA_NVCC_COMPILE_DEFINITIONS");
  add("-Xcompiler=", "CMAKE_HOST_FLAGS");
  add("-Xcompiler=", "CMAKE_HOST_FLAGS" + suffix);
  add("", "CUDA_NVCC_FLAGS");
  add("", "CUDA_NVCC_FLAGS" + suffix);
  words.emplace_back("-DNVCC");
  add("-I", "CUDA_NVCC_INCLUDE_DIRS");
  // Older copies of the module hold the flags instead of the folders.
  add("", "CUDA_NVCC_INCLUDE_ARGS");
  const auto variable = llvm::find_if(words, [](StringRef word) { return word.contains("${"); });
  if (variable != words.end()) return failure("only CMake can expand {0}", *variable);
  return words;
}

}  // namespace cuvet
