#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// The definitions of those of the project's variadic macros that this parse expands.
inline std::vector<std::pair<const FileTrace*, const Directive*>> usedVariadicMacros(const AstContext& context) {
  llvm::DenseSet<StringRef> used;
  for (const MacroUse& use : context.unit.macroUses) used.insert(use.name);
  std::vector<std::pair<const FileTrace*, const Directive*>> definitions;
  for (const FileTrace& file : context.trace.projectFiles()) {
    for (const Directive& directive : file.source->directives) {
      if (directive.macro && directive.macro->isVariadic && used.contains(directive.macro->name))
        definitions.emplace_back(&file, &directive);
    }
  }
  return definitions;
}

}  // namespace cuvet
