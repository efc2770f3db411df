#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// A #define in the project's files.
struct OwnMacro {
  const SourceFile* file = nullptr;
  const Directive* directive = nullptr;
  /// False in an arm that no pass reads. Another configuration of the project may.
  bool isRead = false;

  StringRef text() const { return StringRef(file->text).slice(directive->begin, directive->end); }
};

ArrayRef<OwnMacro> ownMacrosNamed(const AstContext& context, StringRef name);

}  // namespace cuvet
