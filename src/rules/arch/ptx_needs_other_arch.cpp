#include "rules/arch/arch_report.h"
#include "rules/arch/ptx_faults.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  for (const PtxFault& fault : context.shared(findPtxFaults)) {
    softenIfArchIsGuessed(
        context, context.report(fault.location, fault.wrongArch,
                                fmt("PTX `{0}` needs {1}", fault.feature->name(), fault.feature->describeArchs()),
                                fault.function));
  }
}

const AstRule kRule("ptx-needs-other-arch", check);

}  // namespace
}  // namespace cuvet
