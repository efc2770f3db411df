#include "facts/hip.h"
#include "rules/hip/hip_passes.h"

namespace cuvet {
namespace {

using namespace clang;

void check(AstContext& context) {
  const PassSet hip = onHip(context);
  if (hip.empty()) return;
  context.nodes.forEach<GCCAsmStmt>([&](const GCCAsmStmt& statement, const Place& place) {
    if (looksLikePtx(statement.getAsmString()) && context.isEmittedOnDevice(place))
      context.report(statement.getAsmLoc(), hip & context.passes.device, "inline PTX does not compile for AMD GPUs",
                     place.function);
  });
}

const AstRule kRule("inline-ptx-on-hip", check);

}  // namespace
}  // namespace cuvet
