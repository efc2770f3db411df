#include <clang/Basic/DiagnosticSema.h>

#include "rules/clang/strictness.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void checkRegister(AstContext& context, const ClangDiagnostic& warning) {
  if (context.command.effectiveStandard() < 17 || isWaived(context, {"register"})) return;
  const PassSet affected = context.passes.whereTarget([&](const Target& target) {
    // C++17 is the default from Clang 16 on. What hipcc chooses depends on its release.
    const bool isCxx17 =
        context.command.standard != 0 || (target.compiler == Compiler::Clang && target.version.major >= 16);
    return target.isClangGpu() && isCxx17;
  });
  Finding& finding = context.report(warning.location, affected, "C++17 has no `register` variables");
  auto editor = Editor::at(context, warning.location);
  if (editor && (*editor)[0].is("register") && editor->text(0, 1) == fmt("register {0}", (*editor)[1].text))
    finding.fix = editor->replace(0, 1, (*editor)[1].text).finish("the keyword is a hint that compilers ignore");
}

void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic : context.projectDiagnostics({diag::ext_register_storage_class})) {
    checkRegister(context, *diagnostic);
    context.claim(diagnostic->location, context.passes.all());
  }
}

const AstRule kRule("register-keyword", check);

}  // namespace
}  // namespace cuvet
