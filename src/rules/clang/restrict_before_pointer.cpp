#include <clang/Basic/DiagnosticSema.h>

#include "rules/clang/strictness.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void checkRestrict(AstContext& context, const ClangDiagnostic& error) {
  const PassSet clang = onClang(context);
  auto editor = Editor::at(context, error.location);
  // nvcc lets it pass on a typedef's or parameter's name alone.
  const bool isOnKeyword = editor && isOneOf((*editor)[-1].text, {"char", "short", "int", "long", "unsigned", "float",
                                                                  "double", "bool", "void"});
  Finding& finding = context.report(error.location, isOnKeyword ? context.passes.all() : clang | context.passes.msvc,
                                    "`__restrict__` stands on a type that is not a pointer");
  // It then means something, which the callers may not have honoured.
  if (editor && (*editor)[0].text.contains("restrict") && (*editor)[1].is("*"))
    finding.fix =
        editor->replace(0, 1, fmt("* {0}{1}", (*editor)[0].text, (*editor)[2].followsSpace ? "" : " ")).finish();
}

void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic :
       context.projectDiagnostics({diag::err_typecheck_invalid_restrict_not_pointer})) {
    checkRestrict(context, *diagnostic);
    context.claim(diagnostic->location, context.passes.all());
  }
}

const AstRule kRule("restrict-before-pointer", check);

}  // namespace
}  // namespace cuvet
