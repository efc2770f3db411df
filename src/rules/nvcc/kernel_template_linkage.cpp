#include "rules/flag_advice.h"
#include "rules/nvcc/whole_program.h"

namespace cuvet {
namespace {

using namespace clang;

bool warningIsFatal(const AstContext& context) {
  const CompileCommand& command = context.command;
  const bool maySilence =
      command.has("diag-suppress") || command.has("Xcudafe") || context.projectMentions({"diag_suppress"});
  return command.promotesWarning("all-warnings") && !maySilence;
}

void check(AstContext& context) {
  if (context.command.valueOf("static-global-template-stub") == "false") return;
  // nvcc warns of it from 12.8 on.
  const bool isFatal = warningIsFatal(context);
  const Version since = isFatal ? Version{12, 8} : Version{13, 0};
  const PassSet affected =
      context.passes.whereTarget([&](const Target& target) { return target.isNvcc() && target.version >= since; });
  for (const auto& [call, place, isDefinedElsewhere] : callsThatNeedLinking(context)) {
    const FunctionDecl* callee = call->getDirectCallee();
    if (!isa<CUDAKernelCallExpr>(call) || !isDefinedElsewhere || callee->getPrimaryTemplate() == nullptr ||
        context.isEmittedOnDevice(place))
      continue;
    Finding& finding =
        context.report(call->getExprLoc(), affected,
                       fmt("the kernel template `{0}` is defined in another file, which CUDA 13 does not link{1}",
                           callee->getQualifiedNameAsString(), isFatal ? ", and warnings are errors" : ""),
                       place.function);
    if (!isFatal) finding.severity = Severity::Warning;
    finding.flag = FlagFault::missing({"static-global-template-stub", "SEPARABLE_COMPILATION", "-rdc"});
    finding.help =
        "put its definition in this file; or, from CUDA 12.8 on, " + adviseFlag("-static-global-template-stub=false");
  }
}

const AstRule kRule("kernel-template-linkage", check);

}  // namespace
}  // namespace cuvet
