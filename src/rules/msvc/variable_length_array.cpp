#include <clang/Basic/DiagnosticSema.h>

#include "parse/diagnostics.h"
#include "parse/spaces.h"
#include "rules/clang/strictness.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  context.nodes.forEachDecl<VarDecl>([&](const VarDecl& variable) {
    if (isa<ParmVarDecl>(variable) || !variable.getType()->isVariableArrayType()) return;
    const Expr* size = context.unit.context().getAsVariableArrayType(variable.getType())->getSizeExpr();
    if (size == nullptr || size->containsErrors()) return;
    context.report(variable.getLocation(), context.passes.msvc,
                   fmt("`{0}` has a size that is known only at run time, which MSVC refuses", variable.getName()));
    const SourceManager& sources = context.unit.sources();
    const CharSourceRange declaration = sources.getExpansionRange(variable.getSourceRange());
    for (const ClangDiagnostic& warning : context.unit.diagnostics) {
      if (diagnosticName(warning.id).starts_with("ext_vla") &&
          sources.isPointWithin(sources.getExpansionLoc(warning.location), declaration.getBegin(),
                                declaration.getEnd()))
        context.claim(warning.location, context.passes.msvc);
    }
  });
  for (const ClangDiagnostic* error : context.projectDiagnostics({diag::err_variable_object_no_init})) {
    // nvcc leaves host code to GCC, which accepts it.
    const FunctionDecl* function = context.functionAround(error->location);
    const bool isHostCode = function != nullptr && !spacesOf(*function).runsOnDevice();
    context.claim(error->location, isHostCode ? context.passes.all() : onClang(context) | context.passes.msvc);
    context.report(error->location, onClang(context),
                   "Clang cannot initialise an array whose size is known only at run time");
  }
}

const AstRule kRule("variable-length-array", check);

}  // namespace
}  // namespace cuvet
