#include "rules/sycl/kernel_names.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  for (const auto& [index, decl] : context.shared(namesInKernels)) {
    const auto* variable = dyn_cast<VarDecl>(decl);
    if (variable == nullptr || variable->getType().isConstant(context.unit.context()) ||
        tokens[index - 2].is(tok::kw_sizeof))
      continue;
    context.report(tokens[index].getLocation(), onSyclDevice(context),
                   fmt("a SYCL kernel uses the mutable global `{0}`", decl->getName()));
  }
}

const AstRule kRule("sycl-nonconst-global", check);

}  // namespace
}  // namespace cuvet
