#include <clang/Basic/DiagnosticParse.h>

#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void checkTemplateKeyword(AstContext& context, const ClangDiagnostic& warning) {
  const PassSet affected = context.passes.whereTarget([](const Target& target) {
    return (target.compiler == Compiler::Clang && target.version.major >= 19) ||
           (target.compiler == Compiler::Hip && target.version >= Version{6, 4});
  });
  Finding& finding =
      context.report(warning.location, affected, "`template` stands before a name that has no template arguments");
  auto editor = Editor::at(context, warning.location);
  if (editor && (*editor)[-1].is("template"))
    finding.fix = editor->replace(-1, 0, (*editor)[0].text).finish("the keyword has no effect here");
}

void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic :
       context.projectDiagnostics({diag::missing_template_arg_list_after_template_kw})) {
    checkTemplateKeyword(context, *diagnostic);
    context.claim(diagnostic->location, context.passes.all());
  }
}

const AstRule kRule("template-keyword-without-arguments", check);

}  // namespace
}  // namespace cuvet
