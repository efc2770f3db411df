#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>

#include "rules/clang/strictness.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void checkMissingKeyword(AstContext& context, const ClangDiagnostic& error, StringRef keyword) {
  const PassSet clang = onClang(context);
  for (const bool isClang : {true, false}) {
    Finding& finding = context.report(error.location, isClang ? clang : context.passes.nvcc,
                                      fmt("a name that depends on a template parameter needs `{0}` here", keyword));
    // nvcc does without it wherever the grammar leaves it only one reading.
    if (!isClang) finding.severity = Severity::Warning;
    finding.fix =
        insertBefore(context, error.location, keyword.str() + " ", "it spells out the reading that nvcc takes");
  }
}

void check(AstContext& context) {
  for (const ClangDiagnostic* diagnostic :
       context.projectDiagnostics({diag::err_missing_dependent_template_keyword, diag::err_typename_missing})) {
    checkMissingKeyword(context, *diagnostic, diagnostic->id == diag::err_typename_missing ? "typename" : "template");
    context.claim(diagnostic->location, context.passes.all());
  }
}

const AstRule kRule("missing-disambiguator", check);

}  // namespace
}  // namespace cuvet
