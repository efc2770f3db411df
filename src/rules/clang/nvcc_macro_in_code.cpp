#include "rules/ast_rule.h"

namespace cuvet {
namespace {

void report(AstContext& context, StringRef name, SourceLocation location) {
  if (!startsWithAny(name, {"__CUDACC_VER_", "__CUDA_API_VER_"}) || context.command.definesMacro(name) ||
      !context.unit.isSpeltInProject(location))
    return;
  context.claim(location, context.passes.all() - context.passes.nvcc);
  context.report(location, context.passes.all() - context.passes.nvcc, fmt("only nvcc defines `{0}`", name));
}

void check(AstContext& context) {
  // Which of the two a parse shows depends on whether it follows nvcc.
  if (context.passes.nvcc.contains(context.unit.pass)) {
    for (const MacroUse& use : context.unit.macroUses) report(context, use.name, use.location);
  }
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.kind == ClangDiagnostic::Kind::Undeclared) report(context, error.name, error.location);
  }
}

const AstRule kRule("nvcc-macro-in-code", check);

}  // namespace
}  // namespace cuvet
