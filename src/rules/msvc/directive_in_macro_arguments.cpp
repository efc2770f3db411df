#include <clang/Basic/DiagnosticLex.h>

#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  if (context.passes.msvc.empty()) return;
  unsigned coveredUpTo = 0;
  const FileTrace* lastFile = nullptr;
  for (const ClangDiagnostic& diagnostic : context.unit.diagnostics) {
    const FileTrace* file =
        diagnostic.id == diag::ext_embedded_directive ? context.unit.projectFileAt(diagnostic.location) : nullptr;
    if (file == nullptr) continue;
    const unsigned index =
        file->source->directivesBefore(context.unit.sources().getFileOffset(diagnostic.location)) - 1;
    const Directive& directive = file->source->directives[index];
    if ((file == lastFile && index <= coveredUpTo) || (directive.opensArm() && directive.kind != Directive::Kind::If) ||
        directive.kind == Directive::Kind::Endif)
      continue;
    lastFile = file;
    coveredUpTo = directive.next;
    Finding& finding = context.report(file->source->locate(directive), file->live[index] & context.passes.msvc,
                                      fmt("#{0} stands inside the arguments of a macro", directive.keyword));
    if (directive.kind == Directive::Kind::Pragma)
      finding.help = "write it as `_Pragma(\"...\")`, or move the code into a function";
    if (context.command.hasHostFlag("Zc:preprocessor")) finding.severity = Severity::Warning;
  }
}

const AstRule kRule("directive-in-macro-arguments", check);

}  // namespace
}  // namespace cuvet
