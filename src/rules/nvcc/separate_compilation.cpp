#include "frontend/spaces.h"
#include "rules/ast_rule.h"
#include "rules/flag_advice.h"

namespace cuvet {
namespace {

using namespace clang;

void reportNeedsRdc(AstContext& context, SourceLocation location, std::string message, const Place& place) {
  Finding& finding = context.report("needs-relocatable-device-code", location, context.passes.device,
                                    std::move(message), place.function);
  finding.flag = "+SEPARABLE_COMPILATION|-rdc|-dc ";
}

void check(AstContext& context) {
  const CompileCommand& command = context.command;
  if (command.language != Language::Cuda || command.hasRelocatableDeviceCode() ||
      command.origin == CompileCommand::Origin::Inferred)
    return;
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
    const std::string name = callee->getQualifiedNameAsString();
    if (!isa<CUDAKernelCallExpr>(call)) {
      const auto* method = dyn_cast<CXXMethodDecl>(callee);
      if (!isElsewhere || (method != nullptr && method->isVirtual()) || !spacesOf(*callee).device ||
          name.starts_with("__") || !context.isEmittedOnDevice(place))
        return;
      reportNeedsRdc(context, call.getExprLoc(), fmt("the device function `{0}` is defined in another file", name),
                     place);
    } else if (context.isEmittedOnDevice(place)) {
      reportNeedsRdc(context, call.getExprLoc(), "device code launches a kernel", place);
    } else if (isElsewhere && callee->getPrimaryTemplate() != nullptr &&
               command.valueOf("static-global-template-stub") != "false") {
      Finding& finding = context.report(
          "kernel-template-linkage", call.getExprLoc(), context.passes.whereTarget([](const Target& target) {
            return target.isNvcc() && target.version.major >= 13;
          }),
          fmt("the kernel template `{0}` is defined in another file, which CUDA 13 does not link", name),
          place.function);
      finding.severity = Severity::Warning;
      finding.flag = "+static-global-template-stub|SEPARABLE_COMPILATION|-rdc";
      finding.help =
          "put its definition in this file; or, from CUDA 12.8 on, " + adviseFlag("-static-global-template-stub=false");
    }
  });
}

const AstRule kRule("needs-relocatable-device-code", check);

}  // namespace
}  // namespace cuvet
