#pragma once

#include "facts/replacements.h"
#include "rules/ast_rule.h"

namespace cuvet {

/// From knowledge/torch-names.toml.
std::optional<Replacement> torchReplacementFor(StringRef name);

/// Whether the file is compiled with some torch's headers.
bool readsTorch(const SourceContext& context);

/// Reports each error that says that one of those names is not declared, of those that `isWanted`.
void reportRemovedTorchNames(AstContext& context, llvm::function_ref<bool(StringRef)> isWanted);

}  // namespace cuvet
