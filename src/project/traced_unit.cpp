#include "project/traced_unit.h"

#include "project/libraries.h"

namespace cuvet {

Expected<std::unique_ptr<TracedUnit>> traceUnit(Project& project, const Unit& unit, const MachineHeaders& machine) {
  return traceUnit(project.files, unit, project.targets, machine);
}

Expected<std::unique_ptr<TracedUnit>> traceUnit(SourceFiles& files, const Unit& unit, ArrayRef<Target> targets,
                                                const MachineHeaders& machine) {
  if (Error error = checkLibrariesAreHere(unit.command)) return error;
  auto traced = std::make_unique<TracedUnit>(
      TracedUnit{Passes(unit.command, targets, unit.targets), HeaderSearch(unit.command, machine, files)});
  if (Error error = traceFile(traced->passes, traced->search, files).moveInto(traced->trace)) return error;
  return traced;
}

Strings outsideHeaders(const Trace& trace) {
  Strings headers;
  for (const Inclusion& inclusion : trace.inclusions) {
    if (inclusion.found.kind != FoundHeader::Kind::Project) appendUnique(headers, inclusion.found.name);
  }
  return headers;
}

bool concernsGpu(const Trace& trace) {
  const CompileCommand& command = trace.passes.command();
  return command.language == Language::Cuda || !command.libraries.empty() ||
         llvm::any_of(trace.inclusions, [](const Inclusion& inclusion) {
           return inclusion.found.kind == FoundHeader::Kind::Toolkit ||
                  inclusion.found.kind == FoundHeader::Kind::OtherVendor;
         });
}

}  // namespace cuvet
