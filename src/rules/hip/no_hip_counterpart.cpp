#include "facts/hip.h"
#include "frontend/spaces.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const PassSet hip = context.passes.whereTarget([](const Target& target) { return target.compiler == Compiler::Hip; });
  if (hip.empty()) return;
  const PassSet withFacts =
      context.passes.whereTarget([](const Target& target) { return target.version <= hipFacts().releases().back(); });
  for (const Availability& use : context.uses) {
    const StringRef name = use.use->name();
    const bool isWarpSync = name.ends_with("_sync") && name.starts_with("__");
    const bool isJudged = !name.contains("::") || name.starts_with("nvcuda::");
    if (use.use->family != &cudaFacts() || !isJudged || isWarpSync || name.starts_with("operator") || hipNameFor(name))
      continue;
    // A project that maps CUDA's names to HIP's by itself has done so with macros, which leave no use behind.
    const std::string message = fmt("HIP {0} has nothing for `{1}`", hipFacts().releases().back().str(), name);
    const bool isCertain = use.call != nullptr && startsWithAny(name, {"__", "cuda"});
    if (isCertain) context.report("no-hip-counterpart", use, hip & withFacts, message);
    context.report("no-hip-counterpart", use, isCertain ? hip - withFacts : hip, message).severity = Severity::Warning;
  }
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place& place) {
    if (looksLikePtx(statement.getAsmString()) && context.isEmittedOnDevice(place))
      context.report("inline-ptx-on-hip", statement.getAsmLoc(), hip & context.passes.device,
                     "inline PTX does not compile for AMD GPUs", place.function);
  });
}

const AstRule kRule("no-hip-counterpart", check);

}  // namespace
}  // namespace cuvet
