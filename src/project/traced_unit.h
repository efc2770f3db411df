#pragma once

#include "guards/trace.h"
#include "project/project.h"

namespace cuvet {

/// A unit's trace, with all that the trace refers to.
struct TracedUnit {
  Passes passes;
  HeaderSearch search;
  std::unique_ptr<Trace> trace;
};

Expected<std::unique_ptr<TracedUnit>> traceUnit(Project& project, const Unit& unit, const MachineHeaders& machine);
/// For a unit whose targets are positions in another list than the project's.
Expected<std::unique_ptr<TracedUnit>> traceUnit(SourceFiles& files, const Unit& unit, ArrayRef<Target> targets,
                                                const MachineHeaders& machine);

/// Whether it is a CUDA file, or a host file that includes a header of a GPU vendor or of the target's libraries.
bool concernsGpu(const Trace& trace);
/// The names of the headers that it includes and that are not the project's.
Strings outsideHeaders(const Trace& trace);

}  // namespace cuvet
