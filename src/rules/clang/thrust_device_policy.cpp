#include "parse/spaces.h"
#include "rules/editor.h"

namespace cuvet {
namespace {

using namespace clang;

/// The policy of a call such as `thrust::sort(thrust::device, first, last)`.
const DeclRefExpr* parallelPolicyOf(const CallExpr& call) {
  if (call.getNumArgs() < 3 || call.getDirectCallee() == nullptr) return nullptr;
  const auto* policy = dyn_cast<DeclRefExpr>(call.getArg(0)->IgnoreParenImpCasts());
  const bool isParallel = policy != nullptr && policy->getDecl()->isDefinedOutsideFunctionOrMethod() &&
                          isOneOf(factName(*policy->getDecl()), {"thrust::device", "thrust::cuda_cub::par"});
  return isParallel && factName(*call.getDirectCallee()).starts_with("thrust::") ? policy : nullptr;
}

void check(AstContext& context) {
  const PassSet affected = context.passes.device & context.passes.whereTarget([](const Target& target) {
    return target.compiler == Compiler::Clang && target.cuda <= cudaFacts().releases().back();
  });
  if (affected.empty() || context.command.definesMacro("THRUST_DEVICE_SYSTEM")) return;
  context.nodes.forEach<CallExpr>([&](const CallExpr& call, const Place& place) {
    const DeclRefExpr* policy = parallelPolicyOf(call);
    if (policy == nullptr || !context.isEmittedOnDevice(place)) return;
    Finding& finding = context.report(policy->getLocation(), affected,
                                      "device code runs a Thrust algorithm with the parallel policy", place.function);
    // The host's calls of the same function must stay parallel.
    auto editor = spacesOf(*place.function).host ? std::nullopt : Editor::at(context, policy->getLocation());
    if (editor) finding.fix = editor->replace(editor->nameStart(), 0, "thrust::seq").finish();
  });
}

const AstRule kRule("thrust-device-policy", check);

}  // namespace
}  // namespace cuvet
