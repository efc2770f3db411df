#include <clang/Basic/DiagnosticSema.h>

#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

void report(AstContext& context, SourceLocation location, StringRef name, const PassSet& sure) {
  const std::string twin = "cuda::std::" + name.str();
  const PassSet seeing = context.trace.visibility.passesThatSee(cudaFacts(), twin);
  for (const bool isSure : {true, false}) {
    Finding& finding = context.report(location, isSure ? seeing & sure : seeing - sure,
                                      fmt("`{0}` may be Thrust's or `{1}`", name, twin));
    if (!isSure) finding.severity = Severity::Warning;
    finding.fix = insertBefore(context, location, unhidden(context, "thrust::"),
                               "where the call is not ambiguous, it is Thrust's already");
  }
}

void check(AstContext& context) {
  // Which namespaces the arguments bring in is known only for the headers that were read.
  const PassSet local =
      context.passes.whereTarget([&](const Target& target) { return target.cuda == context.unit.dialect.release; });

  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (error.id != diag::err_ovl_ambiguous_call || !cudaFacts().declares("thrust::" + error.name.str()) ||
        !cudaFacts().declares("cuda::std::" + error.name.str()))
      continue;
    // The types of Windows make other calls of CUDA's own `min` and `max` ambiguous.
    if (context.unit.dialect.isWindows() && cudaFacts().declares(error.name)) continue;
    if (!llvm::all_of(error.related, [&](SourceLocation candidate) { return context.unit.isInToolkit(candidate); }))
      continue;
    context.claim(error.location, context.passes.all());
    report(context, error.location, error.name, local);
  }
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place&) {
    const auto* name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreImpCasts());
    if (name == nullptr || name->hasQualifier() || name->getDecl()->getIdentifier() == nullptr ||
        call.getNumArgs() < 3 || !factName(*name->getDecl()).starts_with("thrust::"))
      return;
    // An execution policy is Thrust's own, and libcu++ takes none of them.
    if (StringRef(call.getArg(0)->getType().getAsString()).contains("exec")) return;
    report(context, name->getLocation(), name->getDecl()->getName(), {});
  });
}

const AstRule kRule("ambiguous-algorithm", check);

}  // namespace
}  // namespace cuvet
