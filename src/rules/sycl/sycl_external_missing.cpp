#include "rules/editor.h"
#include "rules/sycl/kernel_names.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const std::vector<clang::Token>& tokens = context.unit.tokens;
  for (const auto& [index, decl] : context.shared(namesInKernels)) {
    const auto* function = dyn_cast<FunctionDecl>(decl);
    if (function == nullptr || function->isDefined() || function->getBeginLoc().isMacroID() ||
        tokens[index + 1].isNot(tok::l_paren) || decl->getName().starts_with("__"))
      continue;
    const auto declaration = Editor::at(context, function->getBeginLoc());
    if (!declaration || (*declaration)[-1].isIdentifier()) continue;
    context.report(tokens[index].getLocation(), onSyclDevice(context),
                   fmt("a SYCL kernel calls `{0}`, which is defined elsewhere and not SYCL_EXTERNAL", decl->getName()));
  }
}

const AstRule kRule("sycl-external-missing", check);

}  // namespace
}  // namespace cuvet
