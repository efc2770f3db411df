#include "rules/nvcc/crossing_calls.h"

#include <clang/AST/ASTLambda.h>

#include "parse/spaces.h"

namespace cuvet {
namespace {

using namespace clang;

/// Library functions that compilers give device code although their declarations do not say so.
bool isImplicitlyOnDevice(const AstContext& context, const FunctionDecl& callee) {
  if (context.unit.isInProject(callee.getLocation())) return false;
  // The toolkit's annotations differ by pass and release, so the facts judge calls to its functions.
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

void classify(const AstContext& context, const FunctionDecl* callee, SourceLocation location, const Place& place,
              CrossingCalls& calls) {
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
  if (caller.runsOnDevice()) {
    if (!spaces.device && !isImplicitlyOnDevice(context, *callee) && (!caller.host || context.isEmittedOnDevice(place)))
      calls.fromDevice.push_back({place.function, callee, location});
  } else if (!spaces.host && !place.function->isConstexpr() && !isLambdaCallOperator(place.function) &&
             context.unit.isInProject(callee->getLocation()) && !callee->isConstexpr()) {
    calls.fromHost.push_back({place.function, callee, location});
  }
}

/// Adds a call of the toolkit's C interface that no release allows on that side.
void classify(const AstContext& context, const Availability& use, CrossingCalls& calls) {
  const auto* call = dyn_cast_or_null<CallExpr>(use.call != nullptr ? use.call->expression : nullptr);
  const StringRef name = use.use->name();
  if (call == nullptr || use.use->family != &cudaFacts() || containsAny(name, {"::", "operator"}) ||
      libstdcxxFacts().declares(name))
    return;
  const FunctionDecl* callee = call->getDirectCallee();
  const Place& place = use.call->place;
  if (callee == nullptr || callee->isConstexpr() || !context.unit.isInToolkit(callee->getLocation()) ||
      place.function == nullptr || place.unevaluated || place.isInPattern() || place.function->isConstexpr() ||
      isLambdaCallOperator(place.function))
    return;
  const auto isNeverOn = [&](bool Declaration::* side) {
    return llvm::all_of(use.use->declarations(),
                        [&](const Declaration& one) { return one.isFunction() && !(one.*side); });
  };
  const Spaces caller = spacesOf(*place.function);
  const Spaces spaces = spacesOf(*callee);
  if (!caller.host && !spaces.runsOnDevice() && isNeverOn(&Declaration::device))
    calls.fromDevice.push_back({place.function, callee, use.use->location});
  if (!caller.runsOnDevice() && !spaces.host && !spaces.kernel && isNeverOn(&Declaration::host))
    calls.fromHost.push_back({place.function, callee, use.use->location});
}

}  // namespace

CrossingCalls findCrossingCalls(const AstContext& context) {
  CrossingCalls calls;
  if (context.command.language != Language::Cuda) return calls;
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    classify(context, call.getDirectCallee(), call.getExprLoc(), place, calls);
  });
  context.nodes.forEach<CXXConstructExpr>([&](const CXXConstructExpr& made, const Place& place) {
    if (!made.isElidable()) classify(context, made.getConstructor(), made.getLocation(), place, calls);
  });
  for (const Availability& use : context.uses) classify(context, use, calls);
  return calls;
}

}  // namespace cuvet
