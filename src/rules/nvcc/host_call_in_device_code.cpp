#include "parse/spaces.h"
#include "rules/nvcc/crossing_calls.h"

namespace cuvet {
namespace {

using namespace clang;

void checkCalls(AstContext& context) {
  const Passes& passes = context.passes;
  for (const auto& [caller, callee, location] : context.shared(findCrossingCalls).fromDevice) {
    if (callee->isConstexpr()) continue;
    const bool isForBothSides = spacesOf(*caller).host;
    // Clang checks the bodies of device functions in the host pass too.
    // HIP gives device code more of the C library than CUDA does.
    const bool isOwn = context.unit.isInProject(callee->getLocation());
    const PassSet clang = passes.whereTarget(
        [&](const Target& target) { return isOwn ? target.isClangGpu() : target.compiler == Compiler::Clang; });
    const std::string message = fmt("device code calls the host function `{0}`", callee->getQualifiedNameAsString());
    const PassSet nvcc = passes.nvcc & passes.device;
    context.report(location, isForBothSides ? clang & passes.device : clang | nvcc, message, caller);
    if (isForBothSides) context.report(location, nvcc, message, caller).severity = Severity::Warning;
  }
}

void check(AstContext& context) {
  if (context.command.language != Language::Cuda) return;
  checkCalls(context);
  context.nodes.forEach<DeclRefExpr>([&](const DeclRefExpr& name, const Place& place) {
    const auto* variable = dyn_cast<VarDecl>(name.getDecl());
    if (variable == nullptr || !variable->isFileVarDecl() || name.isNonOdrUse() != NOUR_None ||
        variable->getMostRecentDecl()->hasAttr<AnnotateAttr>() || !context.unit.isInProject(variable->getLocation()) ||
        variable->getType().isConstant(context.unit.context()) || variable->isInvalidDecl() ||
        !context.isEmittedOnDevice(place)) {
      return;
    }
    if (const CXXRecordDecl* record = variable->getType()->getAsCXXRecordDecl();
        record != nullptr && context.unit.isInToolkit(record->getLocation()))
      return;
    context
        .report(name.getLocation(), context.passes.device,
                fmt("device code uses the host variable `{0}`", variable->getName()), place.function)
        .help = "pass it as an argument, or declare it `__device__`, `__constant__` or `constexpr`";
  });
}

const AstRule kRule("host-call-in-device-code", check);

}  // namespace
}  // namespace cuvet
