#pragma once

#include "rules/ast_rule.h"

namespace cuvet {

/// A token in the body of a SYCL kernel that can only mean one declaration of the project's, at namespace scope.
struct KernelName {
  /// Its position among the unit's tokens. It is neither the first nor the last.
  size_t index = 0;
  const clang::NamedDecl* decl = nullptr;
};

inline PassSet onSyclDevice(const SourceContext& context) {
  return context.passes.device &
         context.passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Dpcpp; });
}

std::vector<KernelName> namesInKernels(const AstContext& context);

}  // namespace cuvet
