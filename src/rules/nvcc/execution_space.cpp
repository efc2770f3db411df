#include <clang/AST/ASTLambda.h>

#include "frontend/spaces.h"
#include "rules/ast_rule.h"
#include "rules/flag_advice.h"

namespace cuvet {
namespace {

using namespace clang;

/// Library functions that compilers give device code although their declarations do not say so.
bool isImplicitlyOnDevice(const AstContext& context, const FunctionDecl& callee) {
  if (context.unit.isInProject(callee.getLocation())) return false;
  // What the toolkit's own annotations say depends on the pass and the release, which is the facts' business.
  if (context.unit.isInToolkit(callee.getLocation()) || callee.isImplicit() ||
      callee.isReplaceableGlobalAllocationFunction() || callee.isReservedGlobalPlacementOperator())
    return true;
  const std::string name = factName(callee);
  if (startsWithAny(name, {"std::initializer_list::", "__builtin_", "__assert"}) ||
      isOneOf(name,
              {"std::forward", "std::addressof", "memcpy", "memset", "malloc", "free", "alloca", "printf", "clock"}) ||
      (name == "std::move" && callee.getNumParams() == 1))
    return true;
  // The toolkit redeclares the C library's math functions for the device, with their overloads in std.
  const StringRef file =
      context.unit.sources().getFilename(context.unit.sources().getExpansionLoc(callee.getLocation()));
  return !isa<CXXMethodDecl>(callee) && containsAny(file, {"math", "std_abs.h", "/cstdlib"});
}

void checkCallFromDevice(AstContext& context, const FunctionDecl& callee, SourceLocation location, const Place& place,
                         Spaces caller) {
  const Passes& passes = context.passes;
  const std::string name = callee.getQualifiedNameAsString();
  const bool emitted = context.isEmittedOnDevice(place);
  if (caller.host && !emitted) return;
  if (callee.isConstexpr()) {
    if (context.command.has("expt-relaxed-constexpr") || context.command.origin == CompileCommand::Origin::Inferred ||
        !context.command.usesNvcc || isLambdaCallOperator(&callee))
      return;
    Finding& finding = context.report("constexpr-call-needs-flag", location, passes.nvcc & passes.device,
                                      fmt("device code calls the constexpr host function `{0}`", name), place.function);
    finding.flag = "+relaxed-constexpr";
    finding.help =
        "mark it `__host__ __device__` or use its twin in cuda::std; or " + adviseFlag("--expt-relaxed-constexpr");
    if (caller.host) finding.severity = Severity::Warning;
    return;
  }
  // Clang checks the bodies of device functions in the host pass too.
  // HIP gives device code more of the C library than CUDA does.
  const bool isOwn = context.unit.isInProject(callee.getLocation());
  const PassSet clang = passes.whereTarget(
      [&](const Target& target) { return isOwn ? target.isClangGpu() : target.compiler == Compiler::Clang; });
  const std::string message = fmt("device code calls the host function `{0}`", name);
  const PassSet nvcc = passes.nvcc & passes.device;
  context.report("host-call-in-device-code", location, caller.host ? clang & passes.device : clang | nvcc, message,
                 place.function);
  if (caller.host)
    context.report("host-call-in-device-code", location, nvcc, message, place.function).severity = Severity::Warning;
}

void checkCall(AstContext& context, const FunctionDecl* callee, SourceLocation location, const Place& place) {
  if (callee == nullptr || place.function == nullptr || place.typeOnly || place.isInPattern() ||
      !context.unit.isSpeltInProject(location) || callee->isTrivial() || callee->isInvalidDecl())
    return;
  // nvcc objects to a constexpr host function even in a constant expression, but only in a function's body.
  if (place.unevaluated && (!callee->isConstexpr() || place.function->getBody() == nullptr ||
                            !context.unit.sources().isPointWithin(location, place.function->getBody()->getBeginLoc(),
                                                                  place.function->getBody()->getEndLoc())))
    return;
  const Spaces caller = spacesOf(*place.function);
  const Spaces spaces = spacesOf(*callee);
  // A plain lambda runs wherever Clang finds it called.
  if (spaces.kernel || (isLambdaCallOperator(callee) && !spaces.annotated)) return;
  if (caller.runsOnDevice() && !spaces.device && !isImplicitlyOnDevice(context, *callee))
    checkCallFromDevice(context, *callee, location, place, caller);
  if (caller.runsOnDevice() || spaces.host || place.function->isConstexpr() || isLambdaCallOperator(place.function) ||
      !context.unit.isInProject(callee->getLocation()) || callee->isConstexpr())
    return;
  context.report("device-call-in-host-code", location, context.passes.all() - context.passes.device,
                 fmt("host code calls the device function `{0}`", callee->getQualifiedNameAsString()), place.function);
}

void check(AstContext& context) {
  if (context.command.language != Language::Cuda) return;
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    checkCall(context, call.getDirectCallee(), call.getExprLoc(), place);
  });
  context.nodes.forEach<CXXConstructExpr>([&](const CXXConstructExpr& made, const Place& place) {
    if (!made.isElidable()) checkCall(context, made.getConstructor(), made.getLocation(), place);
  });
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
        .report("host-call-in-device-code", name.getLocation(), context.passes.device,
                fmt("device code uses the host variable `{0}`", variable->getName()), place.function)
        .help = "pass it as an argument, or declare it `__device__`, `__constant__` or `constexpr`";
  });
}

const AstRule kRule("constexpr-call-needs-flag", check);

}  // namespace
}  // namespace cuvet
