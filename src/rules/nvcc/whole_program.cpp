#include "rules/nvcc/whole_program.h"

namespace cuvet {

using namespace clang;

std::vector<ProjectCall> callsThatNeedLinking(const AstContext& context) {
  const CompileCommand& command = context.command;
  if (command.language != Language::Cuda || command.hasRelocatableDeviceCode() ||
      command.origin == CompileCommand::Origin::Inferred)
    return {};
  std::vector<ProjectCall> calls;
  const bool everythingParsed =
      context.withMissingHeaders().empty() && llvm::none_of(context.unit.diagnostics, [&](const ClangDiagnostic& one) {
        return one.isError && context.unit.isInProject(one.location);
      });
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    const FunctionDecl* callee = call.getDirectCallee();
    if (callee == nullptr || place.isInPattern() || !context.unit.isInProject(callee->getLocation())) return;
    const FunctionDecl* pattern = callee->getTemplateInstantiationPattern();
    const bool isElsewhere = everythingParsed && !callee->isDefined() &&
                             (pattern == nullptr || !pattern->isDefined()) && !callee->isDefaulted() &&
                             !callee->isImplicit();
    if (isElsewhere || isa<CUDAKernelCallExpr>(call)) calls.push_back({&call, place, isElsewhere});
  });
  return calls;
}

}  // namespace cuvet
