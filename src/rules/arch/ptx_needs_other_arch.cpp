#include "rules/arch/ptx_faults.h"

namespace cuvet {
namespace {

void check(AstContext& context) {
  for (const PtxFault& fault : context.shared(findPtxFaults)) {
    reportLackingArch(context, fault,
                      fmt("PTX `{0}` needs {1}", fault.feature->name(), fault.feature->describeArchs()));
  }
}

const AstRule kRule("ptx-needs-other-arch", check);

}  // namespace
}  // namespace cuvet
