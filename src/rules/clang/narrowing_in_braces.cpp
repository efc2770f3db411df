#include <clang/Basic/DiagnosticSema.h>

#include "rules/clang/strictness.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const PassSet refusing = isWaived(context, {"c++11-narrowing", "narrowing"}) ? PassSet() : onClang(context);
  for (const ClangDiagnostic* diagnostic : context.projectDiagnostics(
           {diag::ext_init_list_variable_narrowing, diag::ext_init_list_variable_narrowing_const_reference})) {
    context.claim(diagnostic->location, context.passes.all());
    context.report(diagnostic->location, refusing, "a value is narrowed inside braces, which Clang refuses");
  }
}

const AstRule kRule("narrowing-in-braces", check);

}  // namespace
}  // namespace cuvet
