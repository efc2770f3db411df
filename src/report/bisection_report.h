#pragma once

#include "jobs/bisect/bisection.h"
#include "model/target.h"

namespace cuvet {

void writeBisectionText(llvm::raw_ostream& out, const Bisection& bisection, ArrayRef<Target> targets);
llvm::json::Object toJsonDocument(const Bisection& bisection, ArrayRef<Target> targets);

}  // namespace cuvet
