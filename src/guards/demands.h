#pragma once

#include "guards/trace.h"

namespace cuvet {

/// The standard that the `#if __cplusplus < N` just above the directive at `index` demands.
std::optional<int> standardDemandedAt(const SourceFile& file, size_t index);

/// An #error by which one of the project's dependencies asks for a later standard.
struct StandardDemand {
  const SourceFile* file = nullptr;
  int standard = 0;
  PassSet passes;
};

std::vector<StandardDemand> standardsDemandedByDependencies(const Trace& trace);

}  // namespace cuvet
