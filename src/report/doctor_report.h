#pragma once

#include <llvm/Support/JSON.h>

#include "jobs/doctor/comparison.h"
#include "jobs/doctor/diagnosis.h"

namespace cuvet {

void writeDiagnosis(llvm::raw_ostream& out, const Diagnosis& diagnosis);
llvm::json::Object toJsonDocument(const Diagnosis& diagnosis);

/// The two paths head the columns.
void writeDifferences(llvm::raw_ostream& out, const std::vector<Difference>& differences, StringRef firstPath,
                      StringRef secondPath);
llvm::json::Object toJsonDocument(const std::vector<Difference>& differences);

}  // namespace cuvet
