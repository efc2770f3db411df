#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  context.nodes.forEachDecl<FunctionDecl>([&](const FunctionDecl& function) {
    // The failure is reported only for kernels and templates. Projects that link on Windows have the same mismatch on
    // ordinary functions.
    const FunctionTemplateDecl* primary = function.getPrimaryTemplate();
    if (primary == nullptr && !function.hasAttr<CUDAGlobalAttr>()) return;
    const FunctionDecl* declared = (primary != nullptr ? primary->getTemplatedDecl() : &function)->getFirstDecl();
    if (declared == &function || !function.doesThisDeclarationHaveABody() || function.isExternC() ||
        function.isInlined() || !function.isExternallyVisible() || function.isTemplated() ||
        function.isTemplateInstantiation() || declared->getNumParams() != function.getNumParams() ||
        context.unit.locate(declared->getLocation()).file == context.unit.locate(function.getLocation()).file) {
      return;
    }
    for (const auto [ours, theirs] : llvm::zip(function.parameters(), declared->parameters())) {
      if (ours->getType().isRestrictQualified() == theirs->getType().isRestrictQualified()) continue;
      Finding& finding = context.report(
          ours->getLocation(), context.passes.windows,
          fmt("`__restrict__` is on only one of the declarations of `{0}`, which gives it two names on Windows",
              function.getNameAsString()));
      finding.severity = Severity::Warning;
      finding.notes.push_back({context.unit.locate(theirs->getLocation()), "declared at"});
      return;
    }
  });
}

const AstRule kRule("restrict-mismatch", check);

}  // namespace
}  // namespace cuvet
