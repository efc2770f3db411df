#include "rules/arch/ptx_faults.h"

#include "build/plain_pass.h"
#include "rules/arch/arch_report.h"

namespace cuvet {

PassSet passesLacking(const AstContext& context, const PtxFeature& feature) {
  return context.passes.withExactFacts & context.passes.where([&](const Pass& pass) {
    return pass.arch && pass.target->cuda &&
           !feature.releasesFor(*pass.arch).intersects(cudaFacts().exactly(*pass.target->cuda));
  });
}

std::vector<Finding*> reportLackingArch(AstContext& context, const PtxFault& fault, const std::string& message) {
  const ReleaseSet releases = fault.feature->releases();
  const PassSet onAnyArch = fault.wrongArch - context.passes.having(cudaFacts(), releases);
  if (!context.passes.archsAreGuessed)
    return {&context.report(fault.location, fault.wrongArch, message, fault.function)};
  Finding& possible = context.report(fault.location, fault.wrongArch - onAnyArch, message, fault.function);
  softenIfArchIsGuessed(context, possible);
  return {&possible, &context.report(fault.location, onAnyArch, message, fault.function)};
}

std::vector<PtxFault> findPtxFaults(const AstContext& context) {
  std::vector<PtxFault> faults;
  context.nodes.forEach<clang::GCCAsmStmt>([&](const clang::GCCAsmStmt& statement, const Place& place) {
    if (!context.isEmittedOnDevice(place)) return;
    const std::string text = statement.getAsmString();
    PassSet open = context.passes.device & context.passes.withExactFacts;
    // Before 12.9, ptxas is not given the plain pass that `-arch=sm_90a` implies.
    open -= context.passes.where([&](const Pass& pass) {
      return pass.arch && pass.arch == impliedPlainArch(context.command, *pass.target) &&
             pass.target->version < Version{12, 9};
    });
    for (const PtxFeature* feature : ptxFeaturesIn(text)) {
      const PassSet failing = open & passesLacking(context, *feature);
      open -= failing;
      const PassSet tooOld =
          failing & context.passes.having(cudaFacts(), cudaFacts().all().before(feature->releases()));
      if (!failing.empty())
        faults.push_back({statement.getAsmLoc(), place.function, feature, tooOld, failing - tooOld});
    }
  });
  return faults;
}

}  // namespace cuvet
