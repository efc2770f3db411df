#include "rules/own_macros.h"

namespace cuvet {
namespace {

llvm::StringMap<std::vector<OwnMacro>> indexMacros(const AstContext& context) {
  llvm::StringMap<std::vector<OwnMacro>> macros;
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const auto [index, directive] : llvm::enumerate(file.source->directives)) {
      if (directive.macro)
        macros[directive.macro->name].push_back({file.source, &directive, !file.live[index].empty()});
    }
  }
  return macros;
}

}  // namespace

ArrayRef<OwnMacro> ownMacrosNamed(const AstContext& context, StringRef name) {
  const auto& macros = context.shared(indexMacros);
  const auto found = macros.find(name);
  if (found == macros.end()) return {};
  return found->second;
}

}  // namespace cuvet
