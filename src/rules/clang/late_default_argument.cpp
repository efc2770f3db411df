#include <clang/Basic/DiagnosticSema.h>

#include "rules/clang/strictness.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic :
       context.projectDiagnostics({diag::err_param_default_argument_member_template_redecl,
                                   diag::err_param_default_argument_template_redecl})) {
    context.report(diagnostic->location, onClang(context),
                   "a template's default argument must be in its first declaration");
    // Clang does not instantiate such a definition, so for nvcc its body stays unread and the error open.
    context.claim(diagnostic->location, onClang(context));
  }
}

const AstRule kRule("late-default-argument", check);

}  // namespace
}  // namespace cuvet
