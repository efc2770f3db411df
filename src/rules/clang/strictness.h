#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// The passes whose front end is Clang's.
inline PassSet onClang(const SourceContext& context) {
  return context.passes.whereTarget([](const Target& target) { return !target.isNvcc(); });
}

/// Some of Clang's errors are warnings that are fatal by default, so a flag can turn them off.
inline bool isWaived(const SourceContext& context, ArrayRef<StringRef> groups) {
  return llvm::any_of(groups, [&](StringRef group) {
    return context.command.hasHostFlag(fmt("Wno-{0}", group)) ||
           context.command.hasHostFlag(fmt("Wno-error={0}", group));
  });
}

}  // namespace cuvet
