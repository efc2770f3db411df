#pragma once

#include "rules/rule.h"

namespace cuvet {

/// Whether a line of the project includes a header of the toolkit's.
inline bool isOwnToolkitInclude(const SourceContext& context, const Inclusion& inclusion) {
  return inclusion.found.kind == FoundHeader::Kind::Toolkit && inclusion.directive != nullptr &&
         !context.trace.find(inclusion.from)->external;
}

/// The passes in which including the header reaches a file that stops with #error unless `requirement` is met.
inline PassSet needing(const SourceContext& context, const Inclusion& inclusion, StringRef requirement) {
  ReleaseSet releases;
  for (const Row& row : cudaFacts().rows("requirements", requirement))
    releases |= cudaFacts().reach(inclusion.found.name, false).lookup(row.fields[1]) & row.releases;
  return inclusion.passes & context.passes.withExactFacts & context.passes.having(cudaFacts(), releases);
}

}  // namespace cuvet
