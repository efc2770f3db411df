#include "rules/arch/ptx_faults.h"

#include "build/plain_pass.h"

namespace cuvet {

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
      const auto releasesFor = [&](const Pass& pass) {
        return pass.arch ? feature->releasesFor(*pass.arch) : cudaFacts().all();
      };
      const PassSet failing = open & context.passes.where([&](const Pass& pass) {
        return pass.target->cuda && !releasesFor(pass).intersects(cudaFacts().exactly(*pass.target->cuda));
      });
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
