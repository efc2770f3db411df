#include "build/command.h"

#include <llvm/Support/Path.h>

#include "support/files.h"

namespace cuvet {

void CompileCommand::setFile(std::string named) {
  file = realPath(named);
  link = file == named ? "" : std::move(named);
}

std::optional<std::string> CompileCommand::valueOf(StringRef option) const {
  for (const Option& given : llvm::reverse(options)) {
    if (given.name == option) return given.value;
  }
  return std::nullopt;
}

bool CompileCommand::hasLibrary(StringRef name) const {
  return llvm::any_of(libraries, [&](const SuppliedLibrary& library) { return library.part.name == name; });
}

const SuppliedLibrary* CompileCommand::libraryHolding(StringRef path) const {
  for (const SuppliedLibrary& library : libraries) {
    if (llvm::any_of(library.folders, [&](StringRef folder) { return isWithin(path, folder); })) return &library;
  }
  return nullptr;
}

bool CompileCommand::hasHostFlag(StringRef flag) const {
  return llvm::any_of(hostFlags, [&](StringRef given) { return given.drop_front().equals_insensitive(flag); });
}

bool CompileCommand::promotesWarning(StringRef kind) const {
  const auto promotes = [&](const Option& option) {
    return option.name == "Werror" && containsAny(option.value, {"all-warnings", kind});
  };
  return !has("disable-warnings") && llvm::any_of(options, promotes);
}

bool CompileCommand::definesMacro(StringRef name) const {
  for (const Define& define : llvm::reverse(defines)) {
    if (define.name == name) return define.value.has_value();
  }
  return false;
}

bool CompileCommand::hasOpenMp() const {
  return llvm::any_of(hostFlags, [](StringRef flag) { return flag.contains("openmp") && !flag.contains("no-"); });
}

bool CompileCommand::hasRelocatableDeviceCode() const {
  return has("device-c") || valueOf("relocatable-device-code") == "true" || has("extensible-whole-program") ||
         hasLinkTimeOptimization();
}

}  // namespace cuvet
