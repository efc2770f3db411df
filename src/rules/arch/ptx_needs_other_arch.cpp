#include "facts/limits.h"
#include "facts/ptx.h"
#include "rules/arch/arch_report.h"
#include "rules/ast_rule.h"

namespace cuvet {
namespace {

void checkStatement(AstContext& context, const clang::GCCAsmStmt& statement, const Place& place) {
  if (!context.isEmittedOnDevice(place)) return;
  const std::string text = statement.getAsmString();
  PassSet open = context.passes.device & context.passes.withExactFacts;
  for (const PtxFeature* feature : ptxFeaturesIn(text)) {
    const auto releasesFor = [&](const Pass& pass) {
      return pass.arch ? feature->releasesFor(*pass.arch) : cudaFacts().all();
    };
    const PassSet failing = open & context.passes.where([&](const Pass& pass) {
      return pass.target->cuda && !releasesFor(pass).intersects(cudaFacts().exactly(*pass.target->cuda));
    });
    open -= failing;
    const PassSet tooOld = failing & context.passes.having(cudaFacts(), cudaFacts().all().before(feature->releases()));
    context.report("api-too-new", statement.getAsmLoc(), tooOld,
                   fmt("PTX `{0}` is only in CUDA {1}", feature->name(), describeReleases(feature->releases())),
                   place.function);
    softenIfArchIsGuessed(
        context, context.report("ptx-needs-other-arch", statement.getAsmLoc(), failing - tooOld,
                                fmt("PTX `{0}` needs {1}", feature->name(), feature->describeArchs()), place.function));
  }
}

void check(AstContext& context) {
  context.nodes.forEach<clang::GCCAsmStmt>(
      [&](const clang::GCCAsmStmt& statement, const Place& place) { checkStatement(context, statement, place); });
}

const AstRule kRule("ptx-needs-other-arch", check);

}  // namespace
}  // namespace cuvet
