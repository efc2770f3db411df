#include "parse/spaces.h"
#include "rules/ast_rule.h"
#include "rules/flag_advice.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const CompileCommand& command = context.command;
  if (command.language != Language::Cuda || command.hasExtendedLambda() || !command.usesNvcc ||
      command.origin == CompileCommand::Origin::Inferred)
    return;
  context.nodes.forEach<LambdaExpr>([&](const LambdaExpr& lambda, const Place& place) {
    if (!spacesWrittenOn(*lambda.getCallOperator()).annotated || place.isInPattern()) return;
    Finding& finding = context.report(lambda.getBeginLoc(), context.passes.nvcc,
                                      "a lambda with `__device__` or `__host__` needs --extended-lambda");
    finding.flag = FlagFault::missing({"extended-lambda"});
    finding.help = adviseFlag("--extended-lambda");
  });
}

const AstRule kRule("extended-lambda-needs-flag", check);

}  // namespace
}  // namespace cuvet
