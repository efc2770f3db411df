#include "parse/diagnostics.h"
#include "parse/extended_lambdas.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

/// libcu++ finds the fault itself, with a static_assert.
void check(AstContext& context) {
  const Dialect& dialect = context.unit.dialect;
  // Which algorithms ask for the type differs by release, and each gets a parse of its own. Without their bodies, only
  // the project can have asked.
  const PassSet judged = context.passes.whereTarget([&](const Target& target) {
    return !target.isNvcc() || target.version == dialect.release || !dialect.readsLibraryBodies;
  });
  const PassSet affected = judged & context.passes.whereTarget([](const Target& target) {
    return target.isNvcc() && target.version.major >= 12;
  });
  for (const ClangDiagnostic& error : context.unit.diagnostics) {
    if (!refusesDeviceLambda(context.unit, error)) continue;
    const SourceLocation place = projectLocation(context.unit, error);
    if (place.isInvalid()) continue;
    context.claim(error.location, judged);
    context.report(place, affected - context.passes.device, "host code asks for a `__device__` lambda's return type");
  }
}

const AstRule kRule("device-lambda-result", check);

}  // namespace
}  // namespace cuvet
