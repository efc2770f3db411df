#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// Code that Clang takes as an extension, and that nvcc's front end refuses on Windows alone.
struct RefusedExtension {
  const ClangDiagnostic* warning = nullptr;
  PassSet passes;
  /// The standard that has it; 0 if none does.
  int standard = 0;
};

std::vector<RefusedExtension> refusedExtensions(const AstContext& context);
/// Reports it. Only cl.exe reads a host file, so there the front end speaks for it, which is weaker evidence.
Finding& reportRefused(AstContext& context, const RefusedExtension& extension, std::string message);

}  // namespace cuvet
