#pragma once

#include <llvm/Support/JSON.h>

#include "jobs/port/port.h"

namespace cuvet {

void writePorting(llvm::raw_ostream& out, const Porting& porting, const PortRequest& request, SourceFiles& files);
llvm::json::Object toJsonDocument(const Porting& porting, SourceFiles& files);

}  // namespace cuvet
