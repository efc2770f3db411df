#include <clang/AST/ASTLambda.h>

#include "parse/spaces.h"
#include "rules/flag_advice.h"
#include "rules/nvcc/crossing_calls.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  const CompileCommand& command = context.command;
  if (command.has("expt-relaxed-constexpr") || command.origin == CompileCommand::Origin::Inferred || !command.usesNvcc)
    return;
  for (const auto& [caller, callee, location] : context.shared(findCrossingCalls).fromDevice) {
    if (!callee->isConstexpr() || isLambdaCallOperator(callee)) continue;
    Finding& finding = context.report(
        location, context.passes.nvcc & context.passes.device,
        fmt("device code calls the constexpr host function `{0}`", callee->getQualifiedNameAsString()), caller);
    finding.flag = FlagFault::missing({"relaxed-constexpr"});
    finding.help =
        "mark it `__host__ __device__` or use its twin in cuda::std; or " + adviseFlag("--expt-relaxed-constexpr");
    if (spacesOf(*caller).host) finding.severity = Severity::Warning;
  }
}

const AstRule kRule("constexpr-call-needs-flag", check);

}  // namespace
}  // namespace cuvet
