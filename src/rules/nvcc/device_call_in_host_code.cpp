#include "rules/nvcc/crossing_calls.h"

namespace cuvet {
namespace {

/// In a template nvcc judges only the calls that it can resolve before it is instantiated, and no constructor.
llvm::DenseSet<SourceLocation> callsResolvedInPatterns(const AstContext& context) {
  llvm::DenseSet<SourceLocation> calls;
  context.nodes.forEach<clang::CallExpr>([&](const clang::CallExpr& call, const Place& place) {
    if (place.isInPattern() && !call.isInstantiationDependent()) calls.insert(call.getExprLoc());
  });
  return calls;
}

void check(AstContext& context) {
  const std::vector<CrossingCall>& calls = context.shared(findCrossingCalls).fromHost;
  if (calls.empty()) return;
  const llvm::DenseSet<SourceLocation> resolved = callsResolvedInPatterns(context);
  for (const auto& [caller, callee, location] : calls) {
    PassSet failing = context.passes.all() - context.passes.device;
    if (caller->isTemplateInstantiation() && !resolved.contains(location)) failing -= context.passes.nvcc;
    context.report(location, failing,
                   fmt("host code calls the device function `{0}`", callee->getQualifiedNameAsString()), caller);
  }
}

const AstRule kRule("device-call-in-host-code", check);

}  // namespace
}  // namespace cuvet
