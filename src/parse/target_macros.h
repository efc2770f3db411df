#pragma once

#include <clang/Lex/Preprocessor.h>

#include "guards/trace.h"
#include "parse/dialect.h"

namespace cuvet {

/// The target's macros, which the project's files get. They are taken away again for other headers, which must keep
/// seeing the compiler and system that they were installed for.
class TargetMacros {
 public:
  TargetMacros(const Trace& trace, size_t pass, const Dialect& dialect, clang::Preprocessor& preprocessor);
  /// Exchanges the definitions that are in force for the others.
  void swap(clang::SourceLocation at);

 private:
  clang::MacroInfo* translate(const Macro& macro);

  clang::Preprocessor& preprocessor_;
  /// Each name with the definition that is not in force.
  std::vector<std::pair<clang::IdentifierInfo*, clang::MacroInfo*>> swapped_;
};

}  // namespace cuvet
