#pragma once

#include "jobs/port/sources.h"

namespace cuvet {

/// The project's macros as one file may see them. Of several definitions it takes the last, and prefers the file's own.
class ProjectMacros : public MacroScope {
 public:
  ProjectMacros(const PortSources& sources, const PortFile& file) : sources_(sources), file_(file) {}

  MacroState lookup(StringRef name) override {
    const auto found = sources_.macros.find(name);
    if (found == sources_.macros.end()) return {};
    const auto [entry, isNew] = chosen_.try_emplace(name);
    if (isNew) entry->second = choose(found->second);
    return {entry->second == nullptr ? Truth::False : Truth::True, entry->second};
  }

 private:
  const Macro* choose(ArrayRef<MacroDefinition> definitions) const {
    const Macro* chosen = nullptr;
    for (const MacroDefinition& definition : llvm::reverse(definitions)) {
      if (definition.file == &file_) return &definition.macro;
      if (chosen == nullptr && mayHoldIn(definition, file_)) chosen = &definition.macro;
    }
    return chosen;
  }

  const PortSources& sources_;
  const PortFile& file_;
  llvm::StringMap<const Macro*> chosen_;
};

}  // namespace cuvet
