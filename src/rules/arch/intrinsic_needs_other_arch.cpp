#include "rules/api/advice.h"
#include "rules/arch/arch_report.h"
#include "rules/arch/header_requirement.h"
#include "rules/arch/ptx_faults.h"

namespace cuvet {
namespace {

/// Where bfloat16 has no operators it converts to float alone, so that all but the assigning ones work on floats.
bool fallsBackToFloat(const AstContext& context, const Availability& use) {
  const auto* call =
      llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(use.call != nullptr ? use.call->expression : nullptr);
  const clang::CXXRecordDecl* operand = call != nullptr ? call->getArg(0)->getType()->getAsCXXRecordDecl() : nullptr;
  return operand != nullptr && operand->getName() == "__nv_bfloat16" && !call->isAssignmentOp() &&
         !containsAny(use.use->name(), {"++", "--"}) &&
         !context.command.definesMacro("__CUDA_NO_BFLOAT16_CONVERSIONS__");
}

/// The votes without `_sync` are declared for every architecture, and so are Clang's shuffles. Only their PTX is
/// refused.
void checkUnsynchronised(AstContext& context, const Availability& use) {
  const StringRef name = use.use->name();
  const bool isVote = isOneOf(name, {"__any", "__all", "__ballot"});
  const bool isShuffle = isOneOf(name, {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor"});
  if ((!isVote && !isShuffle) || use.call == nullptr || !context.isEmittedOnDevice(use.call->place)) return;
  const PtxFeature& feature = *ptxFeaturesIn(isVote ? "vote.any" : "shfl.idx").front();
  PtxFault fault{use.use->location, use.call->place.function, &feature};
  fault.wrongArch = passesLacking(context, feature) - (isVote ? PassSet() : context.passes.nvcc) - use.absent;
  for (Finding* finding : reportLackingArch(context, fault, fmt("`{0}` needs {1}", name, feature.describeArchs())))
    advise(context, use, *finding);
}

void check(AstContext& context) {
  for (const Availability& use : context.uses) {
    checkUnsynchronised(context, use);
    if (use.wrongArch.empty() || use.use->family != &cudaFacts() || fallsBackToFloat(context, use)) continue;
    // Clang brings its own intrinsics, but reads the half types and cooperative groups from the toolkit.
    const bool isToolkitsOwn = llvm::all_of(use.fitting, [](const Declaration& one) {
      return one.files.empty() || !containsAny(one.files.front(), {"sm_", "device_"});
    });
    std::map<std::string, PassSet> byMessage;
    std::vector<Declaration> leastDemandingFirst = use.fitting;
    std::ranges::stable_sort(leastDemandingFirst, {}, &Declaration::minArch);
    const PassSet failing = isToolkitsOwn ? use.wrongArch : use.wrongArch & context.passes.nvcc;
    for (const size_t index : failing) {
      const Pass& pass = context.passes[index];
      for (const Declaration& declaration : leastDemandingFirst) {
        const Visibility& visibility = context.trace.visibility;
        if (!(visibility.inRelease(cudaFacts(), declaration) -
              visibility.passesWithDeclaration(cudaFacts(), declaration))
                 .contains(index))
          continue;
        if (pass.arch && pass.arch->number < declaration.minArch) {
          byMessage[fmt("{0} needs sm_{1} or newer", describeUse(use), declaration.minArch)].insert(index);
        } else if (pass.arch && pass.arch->number >= declaration.endArch) {
          byMessage[fmt("`{0}` does not exist on sm_{1} and newer", use.use->name(), declaration.endArch)].insert(
              index);
        } else if (!declaration.unless.empty() && !use.use->foundLocally) {
          byMessage[fmt("{0} is turned off by {1}", describeUse(use), declaration.unless.front())].insert(index);
        }
        break;
      }
    }
    for (const auto& [message, passes] : byMessage) {
      Finding& finding = context.report(use, passes, message);
      advise(context, use, finding);
      softenIfArchIsGuessed(context, finding);
    }
  }
}

void checkHeaders(SourceContext& context) {
  for (const Inclusion& inclusion : context.trace.inclusions) {
    if (!isOwnToolkitInclude(context, inclusion)) continue;
    const Location location = inclusion.from->locate(*inclusion.directive);
    // Other headers include these only for architectures that have them, which the include graph does not record.
    if (!containsAny(inclusion.found.name, {"atomic", "barrier", "latch", "semaphore", "cuda/pipeline"})) continue;
    PassSet open = context.passes.device;
    for (const int arch : {70, 60}) {
      const PassSet failing = open & needing(context, inclusion, fmt("sm_{0}", arch)) &
                              context.passes.where([&](const Pass& pass) { return pass.arch < Arch{arch}; });
      open -= failing;
      softenIfArchIsGuessed(
          context, context.report(location, failing, fmt("<{0}> needs sm_{1} or newer", inclusion.found.name, arch)));
    }
  }
}

const AstRule kRule("intrinsic-needs-other-arch", check);
const SourceRule kHeaderRule("intrinsic-needs-other-arch", checkHeaders);

}  // namespace
}  // namespace cuvet
