#pragma once

#include "engine/explainers.h"

namespace cuvet {

// The compilers of HIP and SYCL are Clang, and the parse has their release's own headers. So it needs no witness: its
// errors are findings, and a rule's error stands only where the parse has one too.

/// `accountForErrors` for such a parse. It drops the proposals that the parse refutes, and adds one for each line whose
/// error no rule has named.
std::vector<AccountedError> accountForNativeErrors(AstContext& context, const std::deque<ProposedFinding>& reported,
                                                   const PassSet& members);

}  // namespace cuvet
