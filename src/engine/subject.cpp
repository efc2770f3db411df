#include "engine/subject.h"

#include "guards/classes.h"
#include "guards/demands.h"
#include "support/files.h"

namespace cuvet {
namespace {

std::string describeCommand(const CompileCommand& command) {
  std::string text =
      fmt("{0} {1} {2} {3} {4} {5} {6}", command.file, static_cast<int>(command.origin), command.usesNvcc,
          command.writtenOnWindows, static_cast<int>(command.language), command.standard, command.archKeyword);
  text += fmt("\n{0} {1}", command.isBuiltByTorch, command.link);
  for (const SuppliedLibrary& library : command.libraries) text += "\n" + library.part.str();
  for (const auto& define : command.defines)
    text += fmt("\n{0} {1} {2}", define.value.has_value(), define.name, define.value.value_or(""));
  for (const auto* options : {&command.options, &command.refusedOptions}) {
    for (const auto& option : *options) text += fmt("\n--{0}={1}", option.name, option.value);
  }
  if (command.shorthandArch) text += "\n-arch=" + command.shorthandArch->str();
  for (const auto* archs : {&command.virtualArchs, &command.realArchs})
    text += "\n" + llvm::join(llvm::map_range(*archs, std::mem_fn(&Arch::str)), " ");
  for (const Strings* list :
       {&command.includeFolders, &command.systemFolders, &command.forcedIncludes, &command.hostFlags,
        &command.unknownFlags, &command.architectureFlags, &command.gfxArchs}) {
    text += "\n" + shellQuoted(*list);
  }
  return text;
}

/// The files of the project that the libraries' own #include lines find in place of the libraries' headers.
const Strings& shadowingHeadersIn(const std::string& folder) {
  static llvm::StringMap<Strings> byFolder;
  const auto [entry, isNew] = byFolder.try_emplace(folder);
  if (!isNew) return entry->second;
  const auto holdsHeaders = [&](StringRef inner) {
    const std::string prefix = inner.drop_front(folder.size()).ltrim('/').str() + "/";
    return !libstdcxxFacts().rowsStartingWith("headers", prefix).empty() ||
           !cudaFacts().rowsStartingWith("headers", prefix).empty();
  };
  for (const std::string& path : listFiles(folder, holdsHeaders)) {
    const StringRef name = StringRef(path).drop_front(folder.size()).ltrim('/');
    if (libstdcxxFacts().hasHeader(name) || cudaFacts().hasHeader(name)) entry->second.push_back(path);
  }
  return entry->second;
}

Strings shadowingHeaders(const HeaderSearch& search) {
  Strings paths;
  for (const std::string& folder : search.projectFolders) llvm::append_range(paths, shadowingHeadersIn(folder));
  return paths;
}

/// What a cached result depends on in the files: their text, where each #include leads, and how each condition falls.
std::string describeInputs(const TracedUnit& traced) {
  const Trace& trace = *traced.trace;
  std::string text;
  for (const auto& [source, file] : trace.files) {
    text += fmt("\n{0} {1} {2} ", source->path, source->contentDigest, file.external);
    for (const Decision& decision : llvm::make_second_range(file.decisions))
      text += std::to_string(decision.whenTrue.size()) + " " + std::to_string(decision.undecided.size()) + ",";
  }
  for (const Inclusion& inclusion : trace.inclusions) text += "\n" + inclusion.found.path;
  for (const std::string& path : shadowingHeaders(traced.search)) text += fmt("\n{0} {1}", path, fileStamp(path));
  return text;
}

}  // namespace

int Subject::standardIn(Version release, int standard) const {
  if (dialect.standard == 0) return 0;
  standard = std::max(standard, leastStandard);
  const auto isNeeded = [&](int candidate) {
    for (const Row& row : cudaFacts().rows("requirements", fmt("c++{0}", candidate))) {
      const ReleaseSet releases = row.releases & cudaFacts().around(release);
      const auto reaches = [&](const std::string& header) {
        return cudaFacts().reach(header, /*optIn=*/false).lookup(row.fields[1]).intersects(releases);
      };
      if (llvm::any_of(toolkitHeaders, reaches)) return true;
    }
    return false;
  };
  for (const int candidate : {20, 17, 14}) {
    if (candidate > standard && isNeeded(candidate)) return candidate;
  }
  return std::max(standard, 11);
}

std::unique_ptr<Subject> subjectOf(const Unit& unit, ArrayRef<Target> targets, const TracedUnit& traced,
                                   const Environment& environment) {
  const Trace& trace = *traced.trace;
  const PassClasses classes(trace);
  auto subject = std::make_unique<Subject>(Subject{unit, targets, traced.passes, classes.all(),
                                                   classes.coverWithin(traced.passes.msvc),
                                                   dialectFor(unit.command, traced.search, environment)});
  // HIP includes nothing unasked, so a shared header would hide a missing #include.
  if (shadowingHeaders(traced.search).empty() && !subject->dialect.rocm)
    subject->preamble = preambleFor(trace, subject->dialect);
  for (const Inclusion& inclusion : trace.inclusions) {
    const FoundHeader& header = inclusion.found;
    if (header.kind != FoundHeader::Kind::Toolkit) continue;
    if (subject->dialect.rocm) continue;
    subject->toolkitHeaders.insert(header.name);
    const ReleaseSet having = cudaFacts().releasesWithHeader(header.name);
    subject->lacksToolkitHeader |= header.path.empty() && having.intersects(cudaFacts().exactly(environment.release));
  }
  for (const FileTrace& file : trace.projectFiles()) {
    subject->files.push_back(file.source);
    subject->hasTargetedArms |= llvm::is_contained(file.targeted, true);
  }
  for (const StandardDemand& demand : standardsDemandedByDependencies(trace))
    subject->leastStandard = std::max(subject->leastStandard, demand.standard);
  // Reasons name files as seen from the working folder.
  std::string identity = absolutePath(".") + "\n" + describeCommand(unit.command);
  for (const size_t index : unit.targets) identity += fmt("\n{0} {1}", index, targets[index].name);
  subject->identity = digest(identity + describeInputs(traced));
  return subject;
}

}  // namespace cuvet
