#include "rules/nvcc/whole_program.h"

#include "parse/spaces.h"

namespace cuvet {

using namespace clang;

ArrayRef<ProjectCall> callsThatNeedLinking(const AstContext& context) {
  const CompileCommand& command = context.command;
  if (command.language != Language::Cuda || command.hasRelocatableDeviceCode() ||
      command.origin == CompileCommand::Origin::Inferred)
    return {};
  return context.shared(callsOfOtherFiles);
}

bool callsDeviceFunction(const AstContext& context, const ProjectCall& call) {
  const FunctionDecl* callee = call.call->getDirectCallee();
  const auto* method = dyn_cast<CXXMethodDecl>(callee);
  return (method == nullptr || !method->isVirtual()) && spacesOf(*callee).device &&
         !callee->getQualifiedNameAsString().starts_with("__") && context.isEmittedOnDevice(call.place);
}

std::vector<ProjectCall> callsOfOtherFiles(const AstContext& context) {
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
